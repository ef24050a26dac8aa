//! Racing lines: planning, following and learning them.
