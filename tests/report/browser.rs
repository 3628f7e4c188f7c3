//! The pages as headless Chromium lays them out.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use maud::{DOCTYPE, PreEscaped, html};

use super::page::{END_RULES, GARDEN, Page, assert_has, between, gallery};

const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
];
const WIDTHS: [u32; 3] = [380, 780, 1280];

fn open(page: &str, folder: &Path, action: &str) -> Output {
    let path = folder.join("page.html");
    fs::write(&path, page).unwrap();
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium
        .args(FLAGS)
        .arg(action)
        .arg(format!("--user-data-dir={}", folder.join("profile").display()));
    // Chromium's sandbox refuses to start as root.
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    chromium.args(is_root.then_some("--no-sandbox"));
    chromium.arg(format!("file://{}", path.display())).output().expect("Chromium")
}

/// The sheets that a page takes on paper of this size.
fn sheets(page: &str, paper: &str) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let pdf = folder.path().join("page.pdf");
    let page = page.replace("</style>", &format!("@page {{ size: {paper}; }}</style>"));
    open(&page, folder.path(), &format!("--print-to-pdf={}", pdf.display()));
    String::from_utf8_lossy(&fs::read(pdf).unwrap()).matches("/MediaBox").count()
}

#[test]
#[ignore = "needs Chromium"]
fn the_first_page_prints_on_one_sheet() {
    let Page(job) = Page::of(&format!("{END_RULES} --games 2k"));
    // Twelve choices, with a warning for each kind of doubt.
    let Page(crowded) = Page::of(
        "compare --games 20 --dice d6,2d6 --end exact,bounce,wrap --again none,6 --players 2-4 --detail \
         --require turns_mean<=60 --require close_share>=0.3 --require stranded_share<=0.1",
    );
    for paper in ["A4", "letter"] {
        assert_eq!([sheets(&job, paper), sheets(&crowded, paper)], [1, 1], "{paper}");
    }
    assert!(sheets(&job.replace("#answer ~ *", "#nothing"), "A4") > 1, "the count can fail");
}

/// A line for each fault of layout. The pages are framed as they are, and measured from outside.
fn faults(pages: &[(&str, Page)]) -> String {
    let harness = html! {
        (DOCTYPE)
        meta charset="utf-8";
        pre id="faults" {}
        @for (name, page) in pages {
            @for width in WIDTHS { iframe title=(name) width=(width) srcdoc=(page.0) {} }
        }
        script { (PreEscaped(include_str!("measure.js"))) }
    };
    let folder = tempfile::tempdir().unwrap();
    let output = open(&harness.into_string(), folder.path(), "--dump-dom");
    let dom = String::from_utf8_lossy(&output.stdout);
    let found = between(&dom, "<pre id=\"faults\">", "</pre>");
    let done = format!("measured {}", pages.len() * WIDTHS.len());
    let faults = found.first().and_then(|text| text.strip_suffix(&done));
    faults.unwrap_or_else(|| panic!("{found:?} {}", String::from_utf8_lossy(&output.stderr))).into()
}

#[test]
#[ignore = "needs Chromium"]
fn nothing_overlaps_or_is_cut_off_at_any_width() {
    let mut pages = gallery();
    let sheets = ["garden.json", "leela", "classic", "large-225"].map(|board| {
        let Page(sheet) = Page::printed(board, &[("garden.json", GARDEN)]);
        (board, Page(format!("<body style=\"margin: 0; overflow: clip; contain: paint\">{sheet}")))
    });
    pages.extend(sheets);
    let faults = faults(&pages);
    assert!(faults.is_empty(), "{faults}");
}

#[test]
#[ignore = "needs Chromium"]
fn the_measuring_finds_each_kind_of_fault() {
    let Page(sound) = Page::of("solve");
    let broken = |from: &str, to: &str| Page(sound.replace(from, to));
    let faults = faults(&[
        ("large", broken("font-size=\"13\"", "font-size=\"26\"")),
        ("small", broken("font-size=\"13\"", "font-size=\"5\"")),
        ("wide", broken("<table>", "<table style=\"width: 500px\">")),
        ("wider", broken("<body>", "<body style=\"width: 500px\">")),
    ]);
    for fault in
        ["overlaps", "leaves", "too small", "wide at 380: a table", "wider at 380: the page"]
    {
        assert_has(&faults, fault);
    }
}
