//! Grids of scenarios, their summaries and their contrasts.
