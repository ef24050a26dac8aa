//! TORCS's XML files: its tracks and its cars.
