//! Why a board plays as it does, and how to change that.
