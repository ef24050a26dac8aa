//! Car files, the stock cars and setups.
