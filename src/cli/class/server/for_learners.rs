//! Answers to a learner's warpbook. The whole room has the join token, so a learner's own key says who is asking.

use super::rate::Sender;
use super::state::{Class, Shared};
use crate::cli::class::protocol::{Hand, Joining, LearnerId, Report, Stored, Welcome};
use crate::cli::class::store::{Member, Store};
use crate::cli::host::web::Refusal;
use axum::Json;
use axum::http::{HeaderMap, StatusCode, header};
use std::sync::Arc;

const MOST_LEARNERS: u32 = 2000;
const MOST_REPORTS_EACH: u32 = 2000;

pub async fn join(class: Shared, Json(joining): Json<Joining>) -> Result<Json<Welcome>, Refusal> {
    joining.validate().map_err(bad_request)?;
    class.limiter.admit(Sender::AnyoneJoining)?;
    let welcome = class.keeper.run(move |store| welcome(store, &joining)).await?;
    Ok(Json(welcome))
}

pub async fn report(class: Shared, headers: HeaderMap, Json(report): Json<Report>) -> Result<Json<Stored>, Refusal> {
    report.validate().map_err(bad_request)?;
    as_learner(&class, &headers, move |store, learner| add_report(store, learner, &report)).await
}

pub async fn hand(class: Shared, headers: HeaderMap, Json(hand): Json<Hand>) -> Result<Json<Stored>, Refusal> {
    hand.validate().map_err(bad_request)?;
    as_learner(&class, &headers, move |store, learner| Ok(store.set_hand(learner, &hand)?)).await
}

fn welcome(store: &Store, joining: &Joining) -> Result<Welcome, Refusal> {
    if let Some(name) = &joining.name {
        let is_new = store.member_with(&joining.key)?.is_none();
        if is_new && store.count_learners()? >= MOST_LEARNERS {
            return Err(bad_request(format!("the class is at its limit of {MOST_LEARNERS} learners")));
        }
        store.enrol(&joining.key, name)?;
    }
    let member = require_member(store, &joining.key)?;
    Ok(Welcome { id: member.id, name: member.name, answers: store.latest_answers(member.id)? })
}

fn add_report(store: &Store, learner: LearnerId, report: &Report) -> Result<(), Refusal> {
    if store.count_reports(learner)? >= MOST_REPORTS_EACH {
        return Err(bad_request(format!("you are at the limit of {MOST_REPORTS_EACH} reports")));
    }
    Ok(store.add_report(learner, report)?)
}

/// Makes a change for the learner whose key the request carries.
async fn as_learner(
    class: &Arc<Class>,
    headers: &HeaderMap,
    change: impl FnOnce(&Store, LearnerId) -> Result<(), Refusal> + Send + 'static,
) -> Result<Json<Stored>, Refusal> {
    let key = bearer_key(headers).unwrap_or_default().to_owned();
    let class_for_errand = class.clone();
    let errand = move |store: &Store| {
        let member = require_member(store, &key)?;
        class_for_errand.limiter.admit(Sender::Learner(member.id))?;
        change(store, member.id)
    };
    class.keeper.run(errand).await?;
    Ok(Json(Stored {}))
}

fn bearer_key(headers: &HeaderMap) -> Option<&str> {
    let authorization = headers.get(header::AUTHORIZATION)?.to_str().ok()?;
    authorization.strip_prefix("Bearer ")
}

fn require_member(store: &Store, key: &str) -> Result<Member, Refusal> {
    let member = store.member_with(key)?;
    member.ok_or_else(|| Refusal(StatusCode::UNAUTHORIZED, "No learner in this class has that key.".into()))
}

/// A learner's warpbook does not send such a request again.
fn bad_request(why: impl std::fmt::Display) -> Refusal {
    Refusal(StatusCode::BAD_REQUEST, why.to_string())
}
