//! `report.html`, as the binary writes it.

mod browser;
mod charts;
mod findings;
mod page;
mod pages;
#[path = "../support/mod.rs"]
mod support;
