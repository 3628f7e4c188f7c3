//! Every line, column and key that holds numbers is used, or is an error, or gets a warning.

use crate::shapes::{SIZED, TABLES};
use crate::{loaded, read_all, warnings};

#[test]
fn numbers_that_are_left_or_guessed_at_get_a_warning() {
    for (text, warning) in [
        ("GAMES=700\n4 14\n", "line 1: `GAMES=700` is passed over"),
        ("from,to\n4,14\nTotal,4,14\n", "line 3: `Total,4,14` is passed over"),
        ("4 14\n# 9 -> 31\n", "line 2: `# 9 -> 31` is passed over"),
        ("# size 40\n4 14\n", "line 1: `# size 40` is passed over"),
        ("kind,from,to\n#ladder,9,31\nladder,4,14\n", "line 2: `#ladder,9,31` is passed over"),
        ("from,to,cost\n4,14,\n9,21,3\n", "line 1: `cost` is kept as text"),
        ("id,from,to\n1,4,14\n7,9,21\n", "these columns are passed over: `id`"),
        ("from,to,size\n4,14,10\n9,31,22\n", "these columns are passed over: `size`"),
        ("from,to\n4,14,or 15\n", "line 2: text past the header's last column"),
        ("kind,from,to\n2,4,14\n", "the kind `2`"),
        ("4,14,row 2\n", "its text is passed over"),
        (
            "name,from,to\nsea,4,14\n,9,21\nsky,17,7\n",
            "rows that differ in `name` are read as one board",
        ),
        ("rows 5\n4 14\n", "line 1: the side of 5 is passed over"),
        ("size 40\nrows 5\ncols 6\n4 14\n", "line 2: the side of 5 is passed over"),
        ("1 1\n4 14\n17 7\n", "line 1: 1 and 1 are read as counts"),
        ("1 2\n4 14\n17 7\n9 21\n", "line 1: 1 and 2 are read as a jump"),
        ("4 14\nS 17 7\n", "line 1: 4 and 14 are read as a jump"),
        ("width 6\nheight 5\n4 14\n", "the size is read as 5 by 6"),
        ("from,to\n##,9,31\n4,14\n", "`##,9,31` is passed over"),
        ("4 14 17 7\n", "read in pairs"),
        ("jumps = [[4, 14]]\nlives = 68\n", "line 2: `lives` is kept as text"),
        ("jumps = [[4, 14]]\n[setup]\nsize = 40\n", "the key `setup` is passed over"),
        ("jumps = [[4, 14]]\nwidth = 20\nheight = 20\n", "the side of 20 is passed over"),
        (r#"[{"from": 4, "to": 14, "cost": 2}]"#, "`cost` is kept as text"),
        (r#"{"portals": {"4": 14}}"#, "`portals` is read as the jumps"),
    ] {
        assert!(warnings(text).contains(warning), "{text}\n{}", warnings(text));
    }
}

#[test]
fn what_loses_no_number_gets_none() {
    for text in [
        "My board\nfrom,to,colour\n4,14,#00ff00\n",
        ",from,to\n0,4,14\n1,9,21\n",
        "size,from,to\n30,4,14\n",
        "size 30\nrows 5\ncols 6\n4 14\n",
        "2\n1 2\n4 14\n",
        "# for 2 players\n4 14 # 10 up\n",
        "author = \"me\"\njumps = [[4, 14]]\n",
    ] {
        assert_eq!(warnings(text), "", "{text}");
    }
}

#[test]
fn no_number_of_notes_crowds_out_a_warning() {
    let titles: String = ('a'..='z').map(|letter| format!("title {letter} here\n")).collect();
    assert!(warnings(&format!("{titles}GAMES=700\nfrom,to\n4,14\n")).contains("GAMES=700"));
}

/// Wherever a line with a number is put, the reader gives another answer or a further warning.
#[test]
fn no_line_with_a_number_is_dropped_in_silence() {
    for sample in TABLES.iter().chain(SIZED.iter().map(|(_, text)| text)) {
        let before = loaded(sample);
        let is_outside_quotes = |at: usize| sample[..at].matches('"').count().is_multiple_of(2);
        for line in ["lives = 83", "lives: 83", "lives,83", "go 83 88", "83", "83 88 84 89"] {
            let starts = sample.match_indices('\n').map(|(at, _)| at + 1).chain([0]);
            for at in starts.filter(|&at| is_outside_quotes(at) && !sample.starts_with("```")) {
                let text = format!("{}{line}\n{}", &sample[..at], &sample[at..]);
                let Ok(after) = read_all("b", &text) else { continue };
                let is_used = after.boards[0].layout() != before.boards[0].layout();
                assert!(is_used || after.warnings.len() > before.warnings.len(), "{text}");
            }
        }
    }
}
