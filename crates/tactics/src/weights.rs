//! The standard player's fitted weights. `examples/fit` fits them by self-play and rewrites the values here.
//!
//! Scores are in models: 1 is an ordinary warrior put out of action.

/// One row of the table.
#[derive(Clone, Copy, Debug)]
pub struct Weight {
    pub name: &'static str,
    /// A change that is large enough to tell in a few thousand games.
    pub step: f32,
    /// The least that makes sense.
    pub least: f32,
}

macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident = $value:literal, $step:literal, $least:literal;)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub struct Weights {
            $($(#[$doc])* pub(crate) $name: f32,)*
        }

        impl Weights {
            pub const FITTED: Self = Self { $($name: $value,)* };
            pub const ROWS: &[Weight] = &[$(Weight { name: stringify!($name), step: $step, least: $least },)*];

            /// In the order of [`Self::ROWS`].
            pub fn values_mut(&mut self) -> impl Iterator<Item = &mut f32> {
                [$(&mut self.$name,)*].into_iter()
            }
        }
    };
}

// Each row is: name = value, step, least.
weights! {
    // How eager a side is to close. These add up to the argument of a sigmoid.
    /// With all else even.
    eager = -1.33, 0.3, -9.0;
    /// For being outshot.
    eager_outshot = 3.22, 0.5, 0.0;
    /// And besides, by an enemy who is guarding and so will keep to his ground.
    eager_outshot_waiting = 12.0, 1.5, 0.0;
    /// For being the stronger in a fight.
    eager_stronger = -0.28, 0.5, -9.0;
    /// For being the faster.
    eager_faster = -0.28, 2.0, -99.0;
    /// For the share of the enemy's shooting that comes from cover.
    eager_sheltered = -0.52, 0.4, -9.0;
    /// By night.
    eager_dark = 0.82, 0.4, -9.0;
    /// For having to take Rout tests, less the same for the enemy.
    eager_wavering = 1.58, 0.4, -9.0;
    /// For having friends in close combat.
    eager_engaged = 1.90, 0.4, -9.0;
    /// For the share of the enemy that is yet to come.
    eager_reserves = 6.64, 0.8, 0.0;
    /// Against, for the share of the side that is yet to come.
    eager_awaiting = 0.65, 0.8, 0.0;
    /// Against, while the enemy is coming anyway.
    eager_met = 0.03, 0.3, -9.0;
    /// Against, for having a goal of the enemy's to stop.
    eager_guarding = 0.52, 0.5, 0.0;
    /// While the enemy is unaware.
    eager_unseen = 0.64, 0.5, -9.0;
    /// For each turn of impatience.
    eager_impatient = 0.20, 0.15, 0.2;
    /// How soon the sum makes it wholly eager, or not at all.
    eager_firmness = 1.80, 0.25, 1.0;

    // What a model is worth.
    /// For the harm of his blows.
    worth_blows = 0.55, 0.4, 0.0;
    /// For the harm of his shooting.
    worth_fire = 1.45, 0.8, 0.0;
    /// One of the side's own, against one of the enemy's.
    own_life = 0.88, 0.15, 0.2;
    /// And besides, for having fewer losses to spare than the enemy.
    own_life_scarce = -1.06, 0.4, -9.0;
    /// The enemy's leader, as a multiple of the `leader_worth` knob.
    enemy_leader = 0.44, 0.3, 0.1;
    /// A multiple of the `shooter_share` knob.
    shooter_share = 0.34, 0.25, 0.2;

    // Places.
    /// An inch nearer to the enemy, for an eager fighter.
    approach = 0.0245, 0.005, 0.002;
    /// The share of that which a shooter feels.
    approach_shooter = 0.09, 0.15, 0.0;
    /// An inch nearer, for a shooter who has no target.
    seek = 0.0103, 0.003, 0.003;
    /// How near the fighters go, as a multiple of the `close_to` knob.
    close_to = 1.06, 0.2, 0.2;
    /// The same once the fighting has begun.
    close_to_engaged = 0.25, 0.2, 0.2;
    /// How near an enemy must be for a fighter to make for him, and not for the same one as the rest.
    own_quarry = 7.95, 3.0, 0.0;
    /// A shot this turn.
    shot = 2.61, 0.3, 0.1;
    /// A shot next turn, without moving again.
    next_shot = 0.59, 0.2, 0.0;
    /// How much nearer its target is reckoned to come by then.
    next_shot_reach = 2.93, 2.0, 0.0;
    /// And besides, for a side that means to wait.
    next_shot_waiting = 0.07, 0.4, 0.0;
    /// Each enemy's shot at him.
    fired_on = 0.10, 0.08, 0.0;
    /// The same, as the closest target.
    fired_on_first = 0.25, 0.1, 0.0;
    /// The share of those that is left where the enemy must move to see him.
    fired_on_unseen = 0.51, 0.1, 0.0;
    /// How much more they count for a side that means to wait.
    fired_on_waiting = 1.45, 0.6, -0.9;
    /// An enemy's chance to charge him, by what the duel would cost.
    charged = 0.17, 0.2, 0.0;
    /// The same, by the harm of the first blows.
    charged_blows = 0.26, 0.15, 0.0;
    /// The same, by the shooting that he would lose.
    charged_shooter = 0.62, 0.5, 0.0;
    /// The inches over which an enemy's reach fades out.
    reach_doubt = 1.47, 0.3, 0.3;
    /// Added to an enemy's reach.
    reach_margin = 0.18, 0.25, -3.0;
    /// How much each friend who is in the same enemy's reach shares the risk.
    shared_risk = 1.09, 0.2, 0.0;
    /// How much the risk from several enemies is less than their sum.
    risk_overlap = 0.68, 0.3, 0.0;
    /// The share of the risk that a side ignores when it is eager and ready to go in together.
    commit = 1.02, 0.15, 0.0;
    /// The share of all danger that counts while the enemy is unaware.
    danger_unseen = 0.34, 0.15, 0.0;
    /// And while the side is.
    danger_unaware = 0.59, 0.4, 0.0;
    /// A charge that he could make next turn.
    charge_offered = 0.25, 0.12, 0.0;
    /// Added to the gain of that charge.
    charge_offered_base = -0.21, 0.08, -1.0;
    /// The same where friends are fighting the enemy already.
    charge_offered_help = 0.47, 0.12, 0.0;
    /// Each inch too far from the body of the warband.
    straying = 0.0159, 0.004, 0.0;
    /// The share of that which a shooter feels.
    straying_shooter = 1.00, 0.2, 0.0;
    /// How wide the body is, in inches for the root of its number.
    body_radius = 0.24, 0.3, 0.0;
    /// How much less a shooter counts in finding its middle.
    body_fighters = 0.18, 0.25, 0.0;
    /// The share of a turn's advance by which its middle is reckoned to move.
    body_advance = 1.86, 0.2, 0.0;
    /// Being within the leader's range, near the enemy.
    leadership = 0.0480, 0.015, 0.0;
    /// Each inch too far between a beast and its keeper.
    keeper = 0.0800, 0.02, 0.04;
    /// Standing on an upper floor, for a shooter.
    height = 0.65, 0.15, -2.0;
    /// Being there at all, by his shooting.
    aloft = 0.10, 0.4, 0.1;
    /// An inch towards an upper floor with a view, by his shooting.
    perch = 0.06, 0.05, 0.06;
    /// Standing in water or on a bridge, under fire.
    footing = 0.69, 0.3, 0.0;
    /// Each enemy whom his lantern shows.
    lantern = 0.0300, 0.01, 0.01;
    /// Being hidden, besides the danger that it saves.
    hidden = 0.0089, 0.005, 0.001;
    /// What a move must gain, so that nobody shuffles about.
    inertia = 0.0089, 0.004, 0.004;
    /// How much a shot must beat staying hidden by.
    showing = 0.20, 0.25, 0.0;
    /// Raising the alarm before the side is ready.
    stealth = 0.62, 0.12, 0.05;
    /// For one who is unaware: spotting the enemy.
    spotting = 0.19, 0.1, 0.0;
    /// An inch towards the enemy, for the one who is sent to do so.
    lookout = 0.0042, 0.01, 0.004;
    /// How many in twelve are sent, of guards who are lured.
    scouts = 1.3, 0.8, 0.0;
    /// An inch towards the enemy, for each of them.
    scouting = 0.22, 0.05, 0.02;
    /// How much one is preferred for each inch that he is nearer to being over a barrier.
    scout_nearest = 0.58, 0.2, 0.05;

    // Charges.
    /// Added to every one.
    charge = -0.04, 0.05, -1.0;
    /// Added for an eager side.
    charge_eager = 0.20, 0.06, -1.0;
    /// The share of what one friend on an enemy adds that the next does.
    crowding = 0.71, 0.12, 0.0;
    /// The harm of blows on an enemy who is already fighting.
    ganging = 1.34, 0.2, 0.1;
    /// Added for such a charge.
    ganging_base = -0.08, 0.05, -1.0;
    /// Added to that enemy's worth, by the harm of his blows, if a friend was fighting him before this turn.
    relief = 1.12, 0.8, 0.0;
    /// The harm of the first blows on an enemy who is not yet fighting, besides the duel's odds.
    first_blows = -0.16, 0.2, -1.0;
    /// Finishing one who is down.
    finishing = 1.74, 0.2, 0.1;
    /// Staying over one who is down, in place of any charge.
    staying_to_finish = 1.53, 0.25, 0.2;
    /// The fallen friend whom it saves.
    rescue = 1.22, 0.25, 0.1;
    /// The enemy's charge that it forestalls.
    forestalling = 0.25, 0.2, 0.0;
    /// The enemy's shooting that it stops.
    silencing = 1.42, 0.6, 0.0;
    /// The charger's own shooting that it stops.
    shot_forgone = 4.44, 0.8, 0.0;
    /// By how much the enemies who could answer outfight the friends who charge too.
    exposure = 0.69, 0.25, 0.0;
    /// How much those enemies count in that.
    answering = 0.49, 0.2, 0.1;
    /// And how much the enemies who are being charged already count the other way.
    tied_down = 0.06, 0.3, 0.0;
    /// By how much the friends outfight them.
    backing = 0.20, 0.12, 0.0;
    /// Added for the charge that begins the fighting.
    charge_opening = -0.12, 0.07, -1.0;
    /// Added for a charge at one who is off the ground.
    charge_footing = -0.30, 0.12, -1.0;
    /// Against, for each inch of it, in choosing between targets.
    charge_length = 0.0424, 0.008, -1.0;
    /// The inches by which it takes him off his task.
    charge_detour = 0.18, 0.2, 0.0;
    /// Inches kept in hand against a wrong guess of its length, for each inch that the guess may be out.
    charge_margin = -0.61, 0.3, -1.0;
    /// A leader's worth, in a side's own eyes.
    own_leader = 1.76, 0.3, 0.0;
    /// A shot at one who is down, against one at a standing enemy.
    shot_at_fallen = 1.27, 0.2, 0.1;
    /// Added for one who stands within about a charge of the side.
    shot_at_near = 0.45, 0.25, 0.0;

    // Stepping in front of a charge.
    /// Added for doing so.
    intercepting = 0.10, 0.12, -9.0;
    /// The friend's being finished off, if he is down.
    shielding_fallen = 0.78, 0.4, 0.1;
    /// The blows on him, if he is fighting already.
    shielding_fighter = 1.69, 0.4, 0.0;
    /// The shooting that he, or the one who steps in, would lose.
    shielding_shooter = 0.76, 1.0, 0.0;

    // Whether to run for a place. These add up to the argument of a sigmoid.
    /// With all else even.
    race = -1.03, 0.3, -9.0;
    /// For each runner to spare, over the root of the number who will be stopped.
    race_spare = 0.81, 0.2, 0.2;
    /// How many runners a guard stops.
    race_guard = 1.75, 0.2, 0.2;
    /// How many a turn of the enemy's shooting stops.
    race_fire = 1.91, 0.3, 0.0;
    /// Against, for being the stronger in a fight.
    race_fight = 2.98, 0.5, 0.0;
    /// Against, for each turn that it takes.
    race_slow = 0.0915, 0.04, 0.04;
    /// For keeping to last turn's choice.
    race_keep = 0.85, 0.15, 0.0;
    /// For the share of the side that is in the water, where it cannot fight.
    race_committed = 3.68, 0.8, 0.0;
    /// For a bridge, against the water.
    race_bridge = -0.61, 0.3, -9.0;
    /// For a way along the table's side.
    race_flank = -0.13, 0.2, -9.0;
    /// How much each game's own liking for a way counts.
    race_variety = 0.23, 0.1, 0.2;
    /// For setting out while the enemy is far off, which commits to nothing.
    race_opening = 1.93, 0.5, 0.0;
    /// For parting to go along both sides of the table.
    race_split = 1.11, 0.3, -9.0;
    /// And besides, for each time over that the side could make up the number needed.
    race_split_spare = 0.23, 0.1, -9.0;
    /// How far from a runner's way an unaware guard is half as likely to notice him.
    race_notice = 8.0, 1.2, 4.0;
    /// The chance that one who is on his way does.
    race_noticed = 0.77, 0.15, 0.1;
    /// An inch of the way, for a side that doubts its chances.
    advance = 0.0144, 0.006, 0.005;
    /// And besides, for one that is sure of them.
    run = 0.0617, 0.03, 0.02;
    /// The share of the cost of raising the alarm that counts while it runs.
    run_stealth = 1.31, 0.25, 0.0;
    /// Holding up a guard who could stop a runner.
    blocking = 0.12, 0.1, 0.0;

    // Whether to feint, or go on feinting. These add up, and it does if they come to more than nothing.
    /// With all else even.
    feint = 2.09, 0.4, -9.0;
    /// Against, for being the stronger in a fight.
    feint_fight = -0.30, 1.0, -9.0;
    /// For the guards' being ready.
    feint_ready = 2.64, 1.5, 0.0;
    /// Against, for each turn.
    feint_turn = 0.25, 0.06, 0.05;
    /// Against, for the promise of a run.
    feint_open = 0.7, 0.5, 0.0;
    /// Against, for the guards who have come over to look for the side.
    feint_scouted = 0.14, 0.6, -9.0;
    /// How much each game's own liking for it counts.
    feint_variety = 0.53, 0.3, 0.3;

    // Whether to send swimmers along one flank behind decoys on the other. It does if these come to more than nothing.
    /// With all else even.
    decoy = -4.35, 0.3, -9.0;
    /// Over the number who must get across.
    decoy_few = 1.6, 0.5, 0.0;
    /// Against, for being the stronger in a fight.
    decoy_fight = 5.9, 0.8, 0.0;
    /// Against, for each guard more than twelve.
    decoy_guards = 0.25, 0.08, 0.0;
    /// How much each game's own liking for it counts.
    decoy_variety = 0.5, 0.2, 0.3;

    // Feinting.
    /// How far to the side it is made, as a share of the way to the table's edge.
    feint_aside = 0.91, 0.15, 0.0;
    /// And how far from a barrier.
    feint_inland = 1.74, 2.5, 1.0;
    /// How far beyond a bridge the guards are reckoned to be met.
    feint_passage = 0.73, 2.0, 0.0;
    /// How far from there a guard is half ready.
    feint_range = 10.58, 2.5, 3.0;
    /// How much readier a shooter is on an upper floor.
    feint_aloft = 0.46, 0.6, 0.0;
    /// How far guards are lured from that place, against from the side itself.
    lure_passage = 0.81, 0.4, 0.0;
    /// From -1 to 1: how often they are lured over a barrier instead.
    lure_over = 0.6, 0.5, -1.0;
    /// How far to the side they are then taken, as a share of the feint's distance the other way.
    lure_aside = -2.0, 0.5, -9.0;
    /// And besides, for their shooting.
    lure_shooting = 2.3, 0.8, 0.0;
    /// And how far from the barrier.
    lure_inland = 6.5, 3.0, -99.0;
    /// The share of the way to the feint's place at which the side sets up.
    start_feint = 0.51, 0.25, 0.0;

    // Stopping a run.
    /// Each inch by which a guard would be too late.
    late = 0.0482, 0.01, 0.005;
    /// The inches that he means to have in hand.
    late_margin = 6.50, 1.5, -9.0;
    /// How far a runner is reckoned to swerve, for each inch that he has to go.
    swerve = 0.49, 0.2, 0.0;
    /// An inch towards his post.
    post = 0.0116, 0.01, 0.002;
    /// How far from a barrier the posts are.
    post_bank = 4.65, 1.5, 0.5;
    /// And besides, for guards who are outshot.
    post_outshot = 22.0, 4.0, 0.0;
    /// With no barrier, their share of the way from the runners' goal to the runners.
    post_depth = 0.16, 0.12, 0.05;
    /// How much nearer together the posts are on the flanks than in the middle.
    post_flanks = -0.90, 0.3, -1.6;
    /// How wide the line of files is, as a multiple of what the `spread` knob gives.
    post_width = 0.51, 0.15, 0.0;
    /// The share of the way by which each post is drawn to the middle of the runners.
    post_mass = 0.19, 0.15, 0.0;
    /// How far a post keeps to its own file and not to its runner, for each inch that he has yet to come.
    post_doubt = 0.0146, 0.01, 0.0;
    /// The same with no barrier.
    post_doubt_open = 0.0048, 0.03, 0.0;
    /// How much more a post pulls when the runners are nearly there.
    post_urgent = 0.29, 0.7, 0.0;
    /// How much less it pulls a shooter.
    post_shooter = 0.35, 0.2, 0.0;
    /// How near to it is as good as there.
    post_leeway = 0.08, 1.0, 0.0;
    /// How much less a runner is guarded against, for each turn that he is behind those who are needed.
    straggler = 1.22, 0.3, 0.0;
    /// An inch towards his post, for a guard who is unaware.
    watch = 0.2544, 0.04, 0.02;
    /// As `post_doubt`, for him.
    watch_doubt = 0.0178, 0.03, 0.0;
    /// How near to a bridge, across the table, a runner must be for him to close on it.
    watch_bridge = 9.61, 2.0, 0.0;
    /// The share of the way that he does.
    watch_trust = 1.00, 0.2, 0.0;
    /// The least share of the way that he goes towards his runner.
    watch_lean = 0.2, 0.1, 0.0;
    /// Guards further out than this share of the line keep to their files.
    watch_pickets = 0.90, 0.15, 0.0;
    /// How far into the water a runner must be for him to follow.
    watch_wading = 1.52, 0.8, 1.5;
    /// And for one who is near to go and look.
    watch_splash = 1.31, 0.6, 0.0;
    /// How far from a barrier he stands in the middle of the line.
    watch_inland = 5.56, 1.5, 0.6;
    /// As `post_outshot`, for him.
    watch_outshot = 22.0, 4.0, 0.0;
    /// How far from a barrier he stands at the ends of the line.
    watch_inland_flank = 0.75, 1.5, 0.6;
    /// As `post_flanks`, for him.
    watch_flanks = -1.59, 0.35, -1.6;
    /// Added to that for each turn, up to eight.
    watch_waiting = 0.11, 0.05, 0.0;
    /// As `post_width`, for him.
    watch_width = 1.45, 0.1, 0.3;
    /// From how far off he goes to look at one who is coming over.
    watch_range = 19.64, 4.0, 4.0;
    /// How much less his post pulls a shooter who is on an upper floor.
    watch_aloft = 1.00, 0.3, 0.0;
    /// A runner's worth as he nears his goal.
    runner = 1.37, 0.3, 0.0;
    /// Holding him in close combat.
    runner_held = 0.47, 0.3, 0.0;

    // Holding a place, and carrying.
    /// A win.
    win = 5.73, 1.0, 1.0;
    /// Each model that a goal calls from reserve.
    release = 0.42, 0.1, 0.05;
    /// An inch towards a place, by its worth.
    errand = 0.1221, 0.012, 0.01;
    /// Being in it, by its worth.
    holding = 0.39, 0.06, 0.05;
    /// The share of a worker's task that his stand-in has.
    stand_in = 0.37, 0.1, 0.0;
    /// An enemy in a place that the side wants, by its worth.
    intruder = 0.19, 0.08, 0.0;
    /// Interrupting a worker, as a multiple of the `harrying` knob.
    harrying = 1.15, 0.3, 0.1;

    // Setting up, and coming on.
    /// Each inch from his place in the line.
    formation = 0.0268, 0.004, 0.002;
    /// The inches between files.
    file_width = 1.11, 0.3, 1.1;
    /// How far from the enemy an eager side sets up, if its zone allows.
    start_eager = 6.12, 2.5, 0.0;
    /// And a side that means to wait.
    start_waiting = 49.17, 4.0, 0.0;
    /// The least distance from guards whom it may lure, which takes a few turns.
    start_luring = 31.39, 2.5, 0.0;
    /// How near to the middle of its zone an enemy who has yet to set up is supposed to come.
    start_foresight = 24.00, 3.0, 8.0;
    /// How far before the place that it must man a side sets up.
    start_before = -1.89, 2.0, -9.0;
    /// The score of a model's first place, against that of a move.
    start_view = 1.70, 0.6, 0.2;
    /// An upper floor, by his shooting.
    start_aloft = 0.61, 0.4, 0.0;
    /// How much a good fighter is preferred for the reserve, against a poor shot.
    reserve_fighter = 0.23, 0.3, -9.0;
    /// How many shots a free weapon is reckoned to get on the table, for each round of blows.
    gift_shots = 4.71, 1.2, 0.5;
    /// The same, in reserve.
    gift_shots_later = 1.64, 0.6, 0.0;
    /// A charge that the reserve can make as it comes on.
    entry_charge = 0.45, 0.15, 0.0;
    /// By how much the enemies near its entry outfight it.
    entry_danger = 0.88, 0.25, 0.0;
    /// Each inch from its entry to its friends.
    entry_distance = 0.0293, 0.012, 0.002;
}
