//! The cluster lesson's site picker. Its commands come from the files that `warpbook job` uses.

use super::{Billing, Options, Request, Scheduler, Site};
use crate::cli::setup::nvidia;
use anyhow::Result;
use warpbook::internal::escape;

/// Markdown, with a `<details>` for each site. They share a name, so opening one closes the others.
pub fn picker() -> Result<String> {
    let mut sites = Site::built_in()?;
    sites.extend(
        Options::default()
            .site_given()
            .filter(|name| name.ends_with(".toml"))
            .map(|name| Site::named(&name))
            .transpose()?,
    );
    sites.sort_by_key(|site| !site.id.ends_with(".toml"));
    sites.into_iter().map(entry).collect()
}

fn entry(site: Site) -> Result<String> {
    let account = (site.needs_account && site.account.is_none()).then(|| "YOUR_ACCOUNT".to_owned());
    let choose = format!(
        "warpbook job site {}{}",
        crate::cli::host::shell::quote(&site.id),
        account.as_ref().map_or(String::new(), |name| format!(" --account {name}"))
    );
    let request =
        Request::new(site, &Options { billing: Billing { account, ..Billing::default() }, ..Options::default() }, 30)?;
    let (site, directives) = (&request.site, request.directives());
    let (shell, prefix, queue, cancel) = match site.scheduler {
        Scheduler::Slurm => {
            (format!("srun {} --pty bash -l", directives.join(" ")), "#SBATCH", "squeue -u $USER", "scancel")
        }
        Scheduler::Sge => (format!("qrsh {} -pty y bash -l", directives.join(" ")), "#$", "qstat", "qdel"),
    };
    let architecture =
        request.card_name().and_then(nvidia::capability_of).map_or("native".into(), |number| format!("sm_{number}"));
    let modules: String = request.modules(false).iter().map(|words| format!("module {words}\n")).collect();
    let login = site.login_host.as_ref().map_or(String::new(), |host| format!("# Log in\nssh YOUR_NAME@{host}\n\n"));
    let header: String = directives.iter().map(|directive| format!("{prefix} {directive}\n")).collect();
    Ok(format!(
        "<details class=\"wb-site\" name=\"site\"><summary>{} ({})</summary>\n\n{}\n\n```bash\n{login}\
         # Tell warpbook, once\n{choose}\n\n\
         # A shell on a GPU node, and a build for its card\n{shell}\n{modules}nvcc -O3 -arch={architecture} -o vector_add vector_add.cu\n\n\
         # The same request, at the top of a batch script\n{header}\n\
         # Submit the script, see the queue, and cancel\n{} job.sh\n{queue}\n{cancel} JOB_NUMBER\n```\n\n</details>\n\n",
        escape(&site.title),
        site.scheduler.name(),
        site.notes.replace('<', "&lt;"),
        site.scheduler.submitter(),
    ))
}
