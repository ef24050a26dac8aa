//! Track files, the stock tracks and the generator.
