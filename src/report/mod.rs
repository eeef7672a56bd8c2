//! Charts and the HTML page, drawn from stored tables alone.
