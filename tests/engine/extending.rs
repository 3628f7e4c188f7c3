//! A user's own end rule and die.
