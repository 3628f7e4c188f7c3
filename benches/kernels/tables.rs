//! The tables of `docs/performance.md`, from the CSV of `ladders bench`.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::read_csv;

type Row = BTreeMap<String, String>;

const BEGIN: &str = "<!-- Generated from results/benchmark.csv. -->\n";
const END: &str = "<!-- End of the generated tables. -->";

/// A workload, and its group of cases.
const WORKLOADS: [(&str, &str); 13] = [
    ("100 squares, d6; 3 end rules × 1, 2, 4 players", "plain"),
    ("Eight other boards of 100 squares", "boards"),
    ("`--again 6`, also with a limit and `home`", "again"),
    ("4 players, `--again 6 --capture yes`", "capture"),
    ("`--dice 2d6`", "2d6"),
    ("`--dice d20`", "d20"),
    ("Weighted dice", "weighted"),
    ("`--enter 6`", "enter"),
    ("5 to 8 players", "crowd"),
    ("225 squares; 1, 2, 4 players", "225-squares"),
    ("256, 400 and 900 squares", "mid-sizes"),
    ("10,000 squares; 1, 2, 4 players", "10000-squares"),
    ("Extremes of board and dice", "extremes"),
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
    let kernels: Vec<&str> = kernels.into_iter().collect();
    text += "\nSpeed ÷ textbook, and games a second.\n\n";
    text += &heading("Workload", &kernels);
    for (name, group) in WORKLOADS {
        text += &row_of(name, &kernels, |kernel| {
            let rows = in_group(&of(kernel, "false"), group);
            let games = geometric_mean(&rows, "games_per_second");
            format!("{:.1}× ({})", geometric_mean(&rows, "times_textbook"), rate(games))
        });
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

    let vector: Vec<&str> = kernels.into_iter().filter(|&name| name != "scalar").collect();
    text += "\n### With `--detail`\n\nSpeed ÷ textbook, with the race measures.\n\n";
    text += &heading("Workload", &vector);
    for (name, group) in WORKLOADS {
        if !in_group(&of(best, "true"), group).is_empty() {
            text += &row_of(name, &vector, |kernel| {
                let rows = in_group(&of(kernel, "true"), group);
                format!("{:.1}×", geometric_mean(&rows, "times_textbook"))
            });
        }
    }

    text +=
        "\n### The cost of a rule\n\nThe time of a roll ÷ that of a plain one, on `classic`.\n\n";
    text += &heading("Case", &vector);
    let rolls_a_second = |kernel: &str, case: &str| {
        let row = of(kernel, "false").into_iter().find(|row| row["case"] == case);
        number(row.unwrap(), "rolls_per_second")
    };
    for rule in in_group(&of(best, "false"), "rules") {
        text += &row_of(&format!("`{}`", rule["case"]), &vector, |kernel| {
            let cost = rolls_a_second(kernel, "classic") / rolls_a_second(kernel, &rule["case"]);
            format!("{cost:.1}×")
        });
    }
    text + "\n"
}

/// The head of a table with a column for each kernel.
fn heading(first: &str, kernels: &[&str]) -> String {
    let names = row_of(first, kernels, |kernel| format!("`{kernel}`"));
    format!("{names}|---|{}\n", "--:|".repeat(kernels.len()))
}

fn row_of(name: &str, kernels: &[&str], cell: impl Fn(&str) -> String) -> String {
    let cells: Vec<String> = kernels.iter().map(|kernel| cell(kernel)).collect();
    format!("| {name} | {} |\n", cells.join(" | "))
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

fn rate(games: f64) -> String {
    if games >= 1e6 { format!("{:.1}M", games / 1e6) } else { format!("{:.1}k", games / 1e3) }
}
