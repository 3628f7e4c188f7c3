//! The former home of what is now in [`crate::text`].

pub(crate) use crate::text::printable;
