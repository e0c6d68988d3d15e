//! What special rules can make true of a model, and the core rules ask about.

/// A model has a status if any of the scenario's special rules gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Its player gives it no order to move.
    MayNotMove,
    MayNotRun,
    /// Enemies near it do not stop it from running.
    MayRunNearEnemies,
    MayNotCharge,
    /// Nor cast or taunt.
    MayNotShoot,
    MayNotHide,
    MayNotIntercept,
    MayNotSetTraps,
    /// Deep water stops it.
    MayNotSwim,
    /// It starts no fight, even when Animosity or the like would make it.
    MayNotFight,
    /// It knows of no enemy to go for.
    Unaware,
    /// A rule moves it in its side's Movement phase, and its player gives it no order.
    MovedByRule,
    /// How far it sees this turn is settled when it first picks a target.
    YetToLook,
    /// It may charge any enemy in reach, hidden or out of sight.
    NeedsNoSight,
    /// It cannot be hidden where it is.
    InPlainView,
    /// Any shooter may pick it, however many other enemies are closer.
    AlwaysATarget,
    /// It is off the table and sure to come on, so its side is not wiped out.
    Expected,
    /// If its zone has no room for it, it waits in reserve.
    MayWaitForRoom,
    /// It is no part of its warband's size or losses in a Rout test.
    NotCountedForRout,
    /// It lends its Leadership as the leader does.
    LendsLeadership,
    /// If it is the leader, Rout tests use its Leadership although it is not on the table.
    LeadsFromOffTable,
}

/// A range that a special rule may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RangeOf {
    Missiles,
    Leadership,
}
