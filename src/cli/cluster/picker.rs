//! The cluster lesson's site picker. Its commands come from the files that `warpbook job` uses, so the two agree.

use super::request::{Options, Request};
use super::site::Site;
use crate::cli::host::shell::quote;
use anyhow::Result;
use warpbook::internal::escape;

const EXAMPLE_MINUTES: u64 = 30;

/// Markdown, with a `<details>` for each site. They share a name, so opening one closes the others.
pub fn picker() -> Result<String> {
    let mut sites = Site::built_in()?;
    // An instructor's own site comes first.
    if let Some(name) = Options::default().site_given()
        && name.ends_with(".toml")
    {
        sites.insert(0, Site::named(&name)?);
    }
    sites.into_iter().map(entry).collect()
}

fn entry(site: Site) -> Result<String> {
    let mut options = Options::default();
    let mut choose = format!("warpbook job site {}", quote(&site.id));
    if site.needs_account && site.account.is_none() {
        options.billing.account = Some("YOUR_ACCOUNT".into());
        choose += " --account YOUR_ACCOUNT";
    }
    let request = Request::new(site, &options, EXAMPLE_MINUTES)?;
    let site = &request.site;

    let mut steps = Vec::new();
    if let Some(host) = &site.login_host {
        steps.push(format!("# Log in\nssh YOUR_NAME@{host}"));
    }
    steps.push(format!("# Tell warpbook, once\n{choose}"));
    steps.push(interactive_step(&request));
    steps.push(header_step(&request));
    steps.push(submit_step(site));

    let summary = format!("<summary>{} ({})</summary>", escape(&site.title), site.scheduler.name());
    let notes = site.notes.replace('<', "&lt;");
    let commands = steps.join("\n\n");
    Ok(format!(
        "<details class=\"wb-site\" name=\"site\">{summary}\n\n{notes}\n\n```bash\n{commands}\n```\n\n</details>\n\n"
    ))
}

fn interactive_step(request: &Request) -> String {
    let mut lines = vec!["# A shell on a GPU node, and a build for its card".to_owned()];
    lines.push(request.site.scheduler.dialect().interactive_shell(&request.directives().join(" ")));
    lines.extend(request.module_lines(&[]));
    lines.push(format!("nvcc -O3 -arch={} -o vector_add vector_add.cu", request.nvcc_architecture()));
    lines.join("\n")
}

fn header_step(request: &Request) -> String {
    let prefix = request.site.scheduler.dialect().words().directive_prefix;
    let mut lines = vec!["# The same request, at the top of a batch script".to_owned()];
    for directive in request.directives() {
        lines.push(format!("{prefix} {directive}"));
    }
    lines.join("\n")
}

fn submit_step(site: &Site) -> String {
    let words = site.scheduler.dialect().words();
    format!(
        "# Submit the script, see the queue, and cancel\n{} job.sh\n{}\n{} JOB_NUMBER",
        words.submit, words.show_queue, words.cancel
    )
}
