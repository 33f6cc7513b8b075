//! An approved call happens once, as it was shown, and leaves a record.

mod bank;
mod crashes;
mod events;
mod faults;
mod formats;
#[cfg(unix)]
mod postgres;
mod stores;
mod tenants;
