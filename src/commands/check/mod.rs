//! `hustings check`: the webhook's judgement on files.

mod baseline;
mod bundle;
mod chart;
mod command;
mod fix;
mod inputs;
mod judge_files;
mod judged;
mod kustomization;
mod kustomize_origin;
mod manifest;
mod objects;
mod olm;
mod options;
mod origin;
mod paths;
mod policy_file;
mod print;
mod rbac;
mod render;
mod rewrite;
mod source;
mod template_origin;
mod typed;
mod walk;

#[cfg(test)]
mod tests;

pub use command::run;
#[cfg(any(fuzzing, test))]
pub use judge_files::Files;
pub use options::Options;
