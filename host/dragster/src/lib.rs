//! The dragster game of race: its exact rules and their optimum.
