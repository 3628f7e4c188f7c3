//! The table of rules.

use ladders_engine::{Rule, Rules};

use crate::support::choices;

#[test]
fn every_rule_reads_back_its_values_and_sets_no_other() {
    let defaults = Rules::default();
    for &rule in Rule::ALL {
        for value in choices(rule).1 {
            let mut rules: Rules = defaults.clone();
            rules.set(rule, value).unwrap();
            for &other in Rule::ALL {
                let wanted = if other == rule { (*value).into() } else { defaults.get(other) };
                assert_eq!(rules.get(other), wanted, "--{} {value}", rule.flag());
            }
            rules.set(rule, &defaults.get(rule)).unwrap();
            assert_eq!(rules.get(rule), defaults.get(rule));
        }
    }
}

#[test]
fn every_rule_is_in_the_manual() {
    let manual = include_str!("../../../../docs/rules.md");
    for rule in Rule::ALL {
        assert!(manual.contains(&format!("`--{}`", rule.flag())), "{rule:?}");
    }
}
