//! How a command ends.

/// The end of a command that was carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    /// The answer to the command's question is no.
    No = 1,
    /// `bench` could not tell.
    Inconclusive = 3,
    Interrupted = 130,
}

pub type Result<T> = std::result::Result<T, Error>;

/// Why a command could not be done: usage, input or I/O.
#[derive(Debug)]
pub struct Error(String);

impl Error {
    pub const EXIT_CODE: u8 = 2;

    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub fn message(&self) -> &str {
        &self.0
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}
