//! Charts, the HTML page and replays.
