mod classify;
mod patch;
