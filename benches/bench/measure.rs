//! Quantiles, and what the kernel says of a process.

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

pub fn quantile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

pub fn median(samples: &[f64]) -> f64 {
    quantile(samples, 0.5)
}

/// The order of a prime number of arms. Each follows every other equally often, and never itself, which would be warm.
pub fn turns(arms: usize, round: usize) -> impl Iterator<Item = usize> {
    let stride = 1 + round % (arms - 1);
    (0..arms).map(move |step| step * stride % arms)
}

/// `VmRSS` is the resident memory, and `VmHWM` its peak.
pub fn mebibytes(pid: u32, field: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let line = status.lines().find(|line| line.starts_with(field))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}

pub fn cpu_seconds(pid: u32) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    stat.rsplit_once(") ")
        .unwrap()
        .1
        .split(' ')
        .skip(11)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap() / 100.0)
        .sum()
}

pub struct Cost {
    pub seconds: f64,
    pub peak_mebibytes: f64,
    pub output: String,
}

pub fn cost(command: &mut Command) -> Cost {
    let output = tempfile::NamedTempFile::new().unwrap();
    let started = Instant::now();
    let mut child = command.stdin(Stdio::null()).stdout(output.reopen().unwrap()).spawn().unwrap();
    let mut peak_mebibytes = 0.0;
    while child.try_wait().unwrap().is_none() {
        peak_mebibytes = mebibytes(child.id(), "VmHWM").unwrap_or(peak_mebibytes);
        thread::sleep(Duration::from_millis(2));
    }
    Cost {
        seconds: started.elapsed().as_secs_f64(),
        peak_mebibytes,
        output: fs::read_to_string(output).unwrap(),
    }
}

/// Runs two commands in turn, and gives each one's run of median time.
pub fn race(rounds: usize, mut commands: [&mut Command; 2]) -> [Cost; 2] {
    let mut runs = [Vec::new(), Vec::new()];
    for _ in 0..rounds {
        commands.iter_mut().zip(&mut runs).for_each(|(command, runs)| runs.push(cost(command)));
    }
    runs.map(|mut runs| {
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        runs.swap_remove(rounds / 2)
    })
}
