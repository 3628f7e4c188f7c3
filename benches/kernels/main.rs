//! Every case on every kernel of this CPU, beside the textbook loop.
//!
//! `cargo bench --bench kernels` prints the tables of `docs/performance.md`. With `-- --save` it
//! also rewrites them there, and `results/benchmark.csv`.

#[path = "../../tests/support/mod.rs"]
mod support;
mod tables;

use std::fs;
use std::process::Stdio;

use ladders_engine::simulate::Kernel;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The binary checks each case's answer, and fails on a wrong one.
fn bench(flags: &str) -> String {
    eprintln!("ladders bench {flags}");
    let mut command = support::ladders(format!("bench --format csv {flags}").split(' '));
    let output = command.stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn main() {
    let mut csv = String::new();
    for kernel in Kernel::available() {
        let detail = "plain,again,capture,enter,2d6,10000-squares --detail --max-time 15";
        let runs = if kernel == Kernel::Scalar {
            &["all --max-time 40"][..]
        } else {
            &["all --max-time 60", detail]
        };
        for cases in runs {
            let rows = bench(&format!("--kernel {kernel} --case {cases}"));
            csv += if csv.is_empty() { &rows } else { rows.split_once('\n').unwrap().1 };
        }
    }
    let tables = tables::from_csv(&csv);
    println!("{tables}");
    if std::env::args().any(|arg| arg == "--save") {
        let path = format!("{ROOT}/docs/performance.md");
        let page = tables::put_in(&fs::read_to_string(&path).unwrap(), &tables);
        fs::write(path, page).unwrap();
        fs::write(format!("{ROOT}/results/benchmark.csv"), csv).unwrap();
    }
}
