//! What a game implements, and everything that it is handed.

pub(crate) mod about;
pub(crate) mod block;
pub(crate) mod cache;
mod chacha;
pub(crate) mod context;
pub(crate) mod cpu;
pub(crate) mod definition;
pub(crate) mod doubt;
pub(crate) mod entry;
pub(crate) mod extras;
pub(crate) mod figure;
pub(crate) mod files;
pub(crate) mod function;
pub(crate) mod ramp;
pub(crate) mod runtime;
pub(crate) mod stream;
