//! Reading scenarios, sheets and arguments, and the messages for mistakes.
