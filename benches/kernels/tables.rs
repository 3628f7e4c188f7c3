//! The tables of `docs/performance.md`, from the CSV of `ladders bench`.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::read_csv;

type Row = BTreeMap<String, String>;

const BEGIN: &str = "<!-- Generated from results/benchmark.csv. -->\n";
const END: &str = "<!-- End of the generated tables. -->";

/// A workload, its group of cases, and its target.
const WORKLOADS: [(&str, &str, &str); 13] = [
    ("100 squares, d6; 3 end rules × 1, 2, 4 players", "plain", "15× (AVX-512: 25×)"),
    ("Eight other boards of 100 squares", "boards", "15× (AVX-512: 25×)"),
    ("`--again 6`, also with a limit and `home`", "again", "12×"),
    ("4 players, `--again 6 --capture yes`", "capture", "20×"),
    ("`--dice 2d6`", "2d6", "10×"),
    ("`--dice d20`", "d20", "10×"),
    ("Weighted dice", "weighted", "10×"),
    ("`--enter 6`", "enter", "10×"),
    ("5 to 8 players", "crowd", "10×"),
    ("225 squares; 1, 2, 4 players", "225-squares", "8×"),
    ("256, 400 and 900 squares", "mid-sizes", "6× (AVX-512: 11×)"),
    ("10,000 squares; 1, 2, 4 players", "10000-squares", "3×"),
    ("Extremes of board and dice", "extremes", "none"),
];

/// The page with these tables in place of those it had.
pub fn put_in(page: &str, tables: &str) -> String {
    let (before, after) = (page.split_once(BEGIN).unwrap().0, page.split_once(END).unwrap().1);
    format!("{before}{BEGIN}{tables}{END}{after}")
}

pub fn from_csv(csv: &str) -> String {
    let all = read_csv(csv);
    let of = |kernel: &str, detail: &str| -> Vec<&Row> {
        all.iter().filter(|row| row["kernel"] == kernel && row["detail"] == detail).collect()
    };
    let best = &all[0]["kernel"];
    let mut text =
        format!("\nMeasured on {}, with ladders {}.\n", all[0]["cpu"], all[0]["version"]);

    let kernels: BTreeSet<&str> = all.iter().map(|row| row["kernel"].as_str()).collect();
    for &kernel in &kernels {
        text += &format!("\n### The `{kernel}` kernel\n\n");
        text += "| Workload | Target | Speed ÷ textbook | Slowest case | Games/s | Time ÷ dice |\n";
        text += "|---|---|--:|--:|--:|--:|\n";
        for (name, group, target) in WORKLOADS {
            let rows = in_group(&of(kernel, "false"), group);
            text += &format!(
                "| {name} | {} | {:.1}× | {:.1}× | {} | {:.1}× |\n",
                if kernel == "scalar" { "1×" } else { target },
                geometric_mean(&rows, "times_textbook"),
                least(&rows, "times_textbook"),
                rate(geometric_mean(&rows, "games_per_second")),
                geometric_mean(&rows, "times_dice"),
            );
        }
    }

    for (group, heading) in [("sizes", "Squares"), ("players", "Players")] {
        text += &format!("\n### Cost by {}, on `{best}`\n\n", heading.to_lowercase());
        text += &format!("| {heading} | Rolls a game | Games/s | ns a roll | Speed ÷ textbook |\n");
        text += "|--:|--:|--:|--:|--:|\n";
        for row in in_group(&of(best, "false"), group) {
            let (games, rolls) = (number(row, "games_per_second"), number(row, "rolls_per_second"));
            text += &format!(
                "| {} | {:.0} | {} | {:.2} | {:.1}× |\n",
                row["case"].rsplit('-').next().unwrap(),
                rolls / games,
                rate(games),
                1e9 / rolls,
                number(row, "times_textbook"),
            );
        }
    }

    let vector: Vec<&str> = kernels.into_iter().rev().filter(|&name| name != "scalar").collect();
    let heading = |first: &str| {
        let names: Vec<String> = vector.iter().map(|name| format!(" `{name}` |")).collect();
        format!("| {first} |{}\n|---|{}\n", names.concat(), "--:|".repeat(vector.len()))
    };
    let row_of = |name: &str, figure: &dyn Fn(&str) -> f64| {
        let cells: Vec<String> = vector.iter().map(|k| format!(" {:.1}× |", figure(k))).collect();
        format!("| {name} |{}\n", cells.concat())
    };

    text += "\n### With `--detail`\n\nSpeed ÷ textbook, with the race measures.\n\n";
    text += &heading("Workload");
    for (name, group, _) in WORKLOADS {
        if !in_group(&of(best, "true"), group).is_empty() {
            let rows = |kernel: &str| in_group(&of(kernel, "true"), group);
            text += &row_of(name, &|kernel| geometric_mean(&rows(kernel), "times_textbook"));
        }
    }

    text += "\n### The cost of a rule\n\nThe time of a roll ÷ that of a plain one, on `classic`. \
             The target is 3× or less.\n\n";
    text += &heading("Case");
    for rule in in_group(&of(best, "false"), "rules") {
        let rate = |kernel: &str, case: &str| {
            let row = of(kernel, "false").into_iter().find(|row| row["case"] == case);
            number(row.unwrap(), "rolls_per_second")
        };
        let cost = |kernel: &str| rate(kernel, "classic") / rate(kernel, &rule["case"]);
        text += &row_of(&format!("`{}`", rule["case"]), &cost);
    }
    text + "\n"
}

fn in_group<'a>(rows: &[&'a Row], group: &str) -> Vec<&'a Row> {
    rows.iter().copied().filter(|row| row["group"] == group).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn geometric_mean(rows: &[&Row], column: &str) -> f64 {
    (rows.iter().map(|row| number(row, column).ln()).sum::<f64>() / rows.len() as f64).exp()
}

fn least(rows: &[&Row], column: &str) -> f64 {
    rows.iter().map(|row| number(row, column)).fold(f64::INFINITY, f64::min)
}

fn rate(games: f64) -> String {
    if games >= 1e6 { format!("{:.1}M", games / 1e6) } else { format!("{:.1}k", games / 1e3) }
}
