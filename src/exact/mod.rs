//! Exact figures, from the Markov chain of the move tables.
