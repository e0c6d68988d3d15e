//! The special rules, any of which a scenario may pick. Each is one module, and one line of this list.
//!
//! Rules that act at the same moment do so in the order of the list.

crate::special_rule::list::special_rules! {
    reserve::Reserve,
    arsenal::Arsenal,
    night::Night,
    blocks::Blocks,
    alarm::Alarm,
    sneak::Sneak,
    sentry::Sentry,
    beacon::Beacon,
    river::River,
    loot::Loot,
    experience::Experience,
    reward::Reward,
}
