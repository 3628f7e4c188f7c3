//! `report.html`, as the binary writes it.

mod boards;
mod browser;
mod charts;
mod first_page;
mod odds;
mod page;
mod pages;
