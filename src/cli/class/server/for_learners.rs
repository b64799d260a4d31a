//! Answers to a learner's warpbook. The whole room has the join token, so a learner's own key says who is asking.

use super::rate::Sender;
use super::state::{Class, Shared};
use crate::cli::class::protocol::{Hand, Joining, LearnerId, Report, Standing, Stored, Welcome};
use crate::cli::class::store::Store;
use crate::cli::host::web::Refusal;
use axum::Json;
use axum::http::{HeaderMap, StatusCode, header};
use std::sync::Arc;

const MOST_LEARNERS: u32 = 2000;
const MOST_REPORTS_EACH: u32 = 2000;

pub async fn join(class: Shared, Json(joining): Json<Joining>) -> Result<Json<Welcome>, Refusal> {
    joining.validate().map_err(Refusal::bad_request)?;
    class.limiter.admit(Sender::AnyoneJoining)?;
    let welcome = class.keeper.run(move |store| welcome(store, &joining)).await?;
    Ok(Json(welcome))
}

pub async fn report(class: Shared, headers: HeaderMap, Json(report): Json<Report>) -> Result<Json<Stored>, Refusal> {
    report.validate().map_err(Refusal::bad_request)?;
    as_learner(&class, &headers, move |store, member| add_report(store, member.id, &report)).await
}

pub async fn hand(class: Shared, headers: HeaderMap, Json(hand): Json<Hand>) -> Result<Json<Stored>, Refusal> {
    hand.validate().map_err(Refusal::bad_request)?;
    as_learner(&class, &headers, move |store, member| set_hand(store, &member, &hand)).await
}

pub async fn standing(class: Shared, headers: HeaderMap) -> Result<Json<Standing>, Refusal> {
    as_learner(&class, &headers, |_, member| Ok(member)).await
}

pub async fn leave(class: Shared, headers: HeaderMap) -> Result<Json<Stored>, Refusal> {
    as_learner(&class, &headers, |store, member| {
        store.set_hand(member.id, &Hand::lowered())?;
        store.set_left(member.id, true)?;
        Ok(Stored {})
    })
    .await
}

fn welcome(store: &Store, joining: &Joining) -> Result<Welcome, Refusal> {
    match store.member_with(&joining.key)? {
        Some(member) => refuse_if_removed(&member)?,
        None if store.count_learners()? >= MOST_LEARNERS => {
            return Err(Refusal::bad_request(format!("the class is at its limit of {MOST_LEARNERS} learners")));
        }
        None => {}
    }
    if let Some(name) = &joining.name {
        store.enrol(&joining.key, name)?;
    }
    let member = require_member(store, &joining.key)?;
    store.mark_arrived(member.id)?;
    Ok(Welcome { id: member.id, name: member.name, answers: store.latest_answers(member.id)? })
}

fn add_report(store: &Store, learner: LearnerId, report: &Report) -> Result<Stored, Refusal> {
    if store.count_reports(learner)? >= MOST_REPORTS_EACH {
        return Err(Refusal::bad_request(format!("you are at the limit of {MOST_REPORTS_EACH} reports")));
    }
    store.add_report(learner, report)?;
    // They may have left on one machine, and carried on with another.
    store.set_left(learner, false)?;
    Ok(Stored {})
}

fn set_hand(store: &Store, member: &Standing, hand: &Hand) -> Result<Stored, Refusal> {
    refuse_if_removed(member)?;
    store.set_hand(member.id, hand)?;
    Ok(Stored {})
}

/// Does some work for the learner whose key the request carries.
async fn as_learner<T: Send + 'static>(
    class: &Arc<Class>,
    headers: &HeaderMap,
    work: impl FnOnce(&Store, Standing) -> Result<T, Refusal> + Send + 'static,
) -> Result<Json<T>, Refusal> {
    let key = bearer_key(headers).unwrap_or_default().to_owned();
    let class_for_errand = class.clone();
    let errand = move |store: &Store| {
        let member = require_member(store, &key)?;
        class_for_errand.limiter.admit(Sender::Learner(member.id))?;
        work(store, member)
    };
    Ok(Json(class.keeper.run(errand).await?))
}

fn bearer_key(headers: &HeaderMap) -> Option<&str> {
    let authorization = headers.get(header::AUTHORIZATION)?.to_str().ok()?;
    authorization.strip_prefix("Bearer ")
}

fn require_member(store: &Store, key: &str) -> Result<Standing, Refusal> {
    let member = store.member_with(key)?;
    member.ok_or_else(|| Refusal(StatusCode::UNAUTHORIZED, "No learner in this class has that key.".into()))
}

fn refuse_if_removed(member: &Standing) -> Result<(), Refusal> {
    if member.removed {
        return Err(Refusal::bad_request("your instructor removed you from the board. Ask them to restore you"));
    }
    Ok(())
}
