//! `warpbook class prepare`: the one line that a learner types, and the page that tells them to.

use super::Folder;
use crate::cli::class::link::require_join_address;
use crate::cli::class::store::Database;
use crate::cli::cluster::Options;
use crate::cli::host::shell::quote;
use crate::cli::host::workspace::RECORDINGS;
use crate::cli::host::{Workspace, embedded, files, machine};
use anyhow::{Context, Result};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use warpbook::internal::{escape, home};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    folder: Folder,
    /// The join link [default: the last one that the server of --db printed]
    #[arg(long, value_name = "URL")]
    join: Option<String>,
    #[command(flatten)]
    database: Database,
    #[command(flatten)]
    options: Options,
}

pub fn command(arguments: &Arguments) -> Result<()> {
    let (folder, workspace) = (arguments.folder.path()?, Workspace::open()?);
    let last = || arguments.database.open()?.setting("join_url")?.context("its server has never started");
    let url = require_join_address(
        &arguments
            .join
            .clone()
            .map_or_else(last, Ok)
            .context("start `warpbook class serve` first, or give --join URL")?,
    )?;
    let programs = std::env::current_exe()?.parent().context("this program is in no folder")?.to_owned();
    let mut paths = vec![("WARPBOOK_HOME", home()), ("WARPBOOK_RECORDINGS", folder.join(RECORDINGS))];
    paths.extend(files::folder_in("WARPBOOK_EXERCISES").map(|path| ("WARPBOOK_EXERCISES", path)));
    let mut exports: Vec<_> = paths.iter().map(|(name, path)| (*name, quote(path))).collect();
    let mut readable: Vec<_> =
        paths.into_iter().map(|(_, path)| path).chain([programs.clone(), folder.clone()]).collect();
    let (mut login_host, mut start) = (machine::host_name(), "warpbook serve");
    if arguments.options.site_given().is_some() || crate::cli::cluster::can_submit(&workspace) {
        if ["://127.", "://localhost", "://[::1]"].iter().any(|loopback| url.contains(loopback)) {
            eprintln!("warning: only this machine can reach {url}. For learners' jobs, use `class serve --job`");
        }
        let mut request = arguments.options.request(&workspace, 5)?;
        // Otherwise each job takes the partition that suits it.
        request.billing.partition.take_if(|name| {
            arguments.options.billing.partition.is_none()
                && request.site.partitions.iter().any(|known| known.name == *name)
        });
        exports.push(("WARPBOOK_SITE", quote(&request.site.id)));
        exports.extend(
            request.billing.fields().into_iter().filter_map(|(name, value)| Some((name, quote(value.as_ref()?)))),
        );
        readable.extend(Some(PathBuf::from(&request.site.id)).filter(|path| path.is_absolute()));
        (login_host, start) = (request.site.login_host.unwrap_or(login_host), "warpbook job lab --book --gpus 0");
    }
    let exports: String = exports.iter().map(|(name, value)| format!("export {name}={value}\n")).collect();
    let (script, handout) = (folder.join("start.sh"), folder.join("handout.html"));
    let line = format!("source {} \"Your Name\"", quote(&script));
    let fill = |name: &str, values: &[(&str, &str)]| {
        let pieces = embedded::text(&embedded::BOARD, name).unwrap_or_default().split("@@");
        pieces
            .map(|piece| values.iter().find(|(name, _)| *name == piece).map_or(piece, |(_, value)| value))
            .collect::<String>()
    };
    files::write(
        &script,
        fill(
            "start.sh.in",
            &[("line", &line), ("programs", &quote(&programs)), ("exports", &exports), ("url", &quote(&url))],
        ),
    )?;
    files::write(
        &handout,
        fill("handout.html.in", &[("host", &escape(&login_host)), ("line", &escape(&line)), ("start", start)]),
    )?;
    println!("Each learner types:\n\n    {line}\n\nThe handout is {}", handout.display());
    readable.push(script);
    let mut closed: Vec<_> = readable.iter().filter_map(|path| path.ancestors().find(|path| is_closed(path))).collect();
    closed.sort();
    closed.dedup();
    closed.iter().for_each(|path| {
        eprintln!(
            "warning: other users cannot read {}, so learners with their own accounts cannot start",
            path.display()
        )
    });
    Ok(())
}

/// To the owner's group, and to everyone else.
fn is_closed(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| about.permissions().mode() & if about.is_dir() { 0o011 } else { 0o044 } == 0)
}
