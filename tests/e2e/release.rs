//! What a release is made of, installed as the manual says.

use std::{fs, os::unix::fs::symlink, path::Path, process::Command};

use tempfile::TempDir;

use crate::support::{
    manual::recipe,
    process::{Output, ROOT, run, tool},
};

const BINARY: &str = env!("CARGO_BIN_EXE_hustings");
const VERSION: &str = env!("CARGO_PKG_VERSION");

fn script(name: &str) -> Command {
    Command::new(format!("{ROOT}/scripts/release/{name}"))
}

fn shell(home: &Path, commands: &str) -> Output {
    run(Command::new("sh").args(["-c", commands]).current_dir(home).env("HOME", home), "")
}

/// `kubectl hustings`, with the plugin in `folder`.
fn plugin(folder: &Path, arguments: &[&str]) -> Output {
    let mut kubectl = tool("kubectl");
    kubectl.env("PATH", folder).env("KUBECONFIG", "/nonexistent").current_dir(ROOT);
    run(kubectl.arg("hustings").args(arguments), "")
}

#[test]
fn an_archive_installs_only_if_it_matches_its_checksum() {
    let (release, home) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    run(script("archive").args([BINARY, "some-target"]).arg(release.path()), "").ok();
    let listed = shell(release.path(), "tar -tzf hustings-some-target.tar.gz").ok();
    assert_eq!(listed.stdout, "hustings\nkubectl-hustings\nLICENSE\n");

    let (steps, folder) = (recipe("release.md", "curl"), home.path().join(".local/bin"));
    let install = format!("release=file://{} target=some-target\n{steps}", release.path().display());
    fs::write(release.path().join("SHA256SUMS"), format!("{:064}  hustings-some-target.tar.gz\n", 0))
        .unwrap();
    shell(home.path(), &install).exits(1).says("did NOT match");
    assert!(!folder.exists());

    shell(release.path(), "sha256sum hustings-*.tar.gz > SHA256SUMS").ok();
    shell(home.path(), &install).ok();
    run(Command::new(folder.join("hustings")).arg("--help"), "").ok().says("Usage: hustings ");
    plugin(&folder, &["--version"]).ok().says(&format!("hustings {VERSION}"));
}

#[test]
fn kubectl_runs_it_as_a_plugin_and_the_help_names_it_so() {
    let home = TempDir::new().unwrap();
    let folder = home.path().join(".cargo/bin");
    fs::create_dir_all(&folder).unwrap();
    symlink(BINARY, folder.join("hustings")).unwrap();
    shell(home.path(), &recipe("release.md", "ln -s")).ok();

    plugin(&folder, &["check", "manifests/examples/denied.yaml"]).exits(1).says("unelected-rollout");
    plugin(&folder, &["--help"]).ok().says("Usage: kubectl hustings <COMMAND>");
    plugin(&folder, &["audit", "--no-such-flag"]).exits(2).says("Usage: kubectl hustings audit");
}

#[test]
fn the_crate_and_the_chart_have_one_version_and_a_tag_must_name_it() {
    run(script("check-version").arg(format!("v{VERSION}")), "").silent();
    for tag in [VERSION, "v0.0.1"] {
        run(script("check-version").arg(tag), "").exits(1).says(&format!("in Cargo.toml is {VERSION}"));
    }
}

#[test]
fn the_released_chart_runs_the_released_image() {
    let folder = TempDir::new().unwrap();
    run(script("package-chart").arg("registry.example.com/team/hustings").arg(folder.path()), "").ok();
    let package = folder.path().join(format!("hustings-{VERSION}.tgz"));
    let template = ["template", "hustings", "--namespace=hustings", "--kube-version=1.34.0"];
    run(tool("helm").args(template).arg(package), "")
        .ok()
        .says(&format!("image: \"registry.example.com/team/hustings:{VERSION}\""));
}
