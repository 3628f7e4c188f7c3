//! `report.html`, as the binary writes it.

mod boards;
mod browser;
mod charts;
mod findings;
mod odds;
mod page;
mod pages;
mod ranking;
