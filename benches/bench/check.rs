//! `check` beside conftest, which must be on PATH, with a Rego rule for the switch alone.

use std::{fs, process::Command};

use serde_json::json;

use crate::{
    measure::race,
    support::process::{ROOT, hustings},
    workloads::{controller, ordinary},
};

pub fn run() {
    for count in [1_000, 10_000] {
        // One in five is a controller, and half of those have election off.
        let document = |index: usize| {
            let shape = match index % 10 {
                0 => controller().args("--leader-elect=false"),
                1 => controller(),
                _ => ordinary(),
            };
            let shape =
                shape.named(&format!("w{index}")).set("/metadata/namespace", json!(format!("n{index}")));
            format!("---\n{}", serde_saphyr::to_string(&shape.0).unwrap())
        };
        let file = tempfile::Builder::new().suffix(".yaml").tempfile().unwrap();
        fs::write(&file, (0..count).map(document).collect::<String>()).unwrap();

        let (mut ours, mut conftest) = (hustings(), Command::new("conftest"));
        ours.args(["check", "--format=json"]).arg(file.path());
        conftest
            .args(["test", "--output=json", "--policy", &format!("{ROOT}/benches/bench/switch.rego")])
            .arg(file.path());
        let [ours, theirs] = race(5, [&mut ours, &mut conftest]);
        assert_eq!(
            [&ours, &theirs].map(|cost| cost.output.matches("unelected-rollout").count()),
            [count / 10; 2]
        );
        println!(
            "{count} workloads: hustings {:.3} s, {:.0} MiB; conftest {:.2} s, {:.0} MiB: {:.1} x faster",
            ours.seconds,
            ours.peak_mebibytes,
            theirs.seconds,
            theirs.peak_mebibytes,
            theirs.seconds / ours.seconds,
        );
    }
}
