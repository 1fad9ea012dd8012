//! `cargo bench --profile dist -- NAME…`. Each ratio comes from one run, in which the arms take turns. Linux only.

#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    reason = "a failure ends the run"
)]

#[path = "../../tests/support/mod.rs"]
mod support;

mod admission;
mod check;
mod cluster;
mod contest;
mod cut_off;
mod drill;
mod first_create;
mod hand_over;
mod idle_webhook;
mod load;
mod measure;
mod plot;
mod relay;
mod server;
mod server_memory;
mod start_up;
mod storm;
mod workloads;

const BENCHMARKS: [(&str, fn()); 12] = [
    ("first-create", first_create::run),
    ("admission", admission::run),
    ("storm", storm::run),
    ("server", server::run),
    ("server-memory", server_memory::run),
    ("start-up", start_up::run),
    ("check", check::run),
    ("check-memory", check::memory),
    ("cluster", cluster::run),
    ("hand-over", hand_over::run),
    ("drill", drill::run),
    ("cut-off", cut_off::run),
];

fn main() {
    let names: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [role, certificate, key, replayed @ ..] = names.as_slice()
        && role == idle_webhook::ROLE
    {
        return idle_webhook::serve(certificate, key, replayed.first());
    }
    let known = BENCHMARKS.map(|(name, _)| name);
    assert!(names.iter().all(|name| known.contains(&name.as_str())), "the benchmarks are {known:?}");
    for (name, run) in BENCHMARKS
        .into_iter()
        .filter(|(name, _)| names.is_empty() || names.iter().any(|wanted| wanted == name))
    {
        println!("\n== {name}");
        run();
    }
}
