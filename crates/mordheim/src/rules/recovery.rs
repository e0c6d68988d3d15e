//! The Recovery phase (rulebook, "The Turn").

use watchsim_tabletop::ModelId;
use watchsim_warriors::{State, Trait};

use crate::Event;
use crate::Referee;
use crate::rules::fleeing;

pub(crate) fn play_phase(referee: &mut Referee) {
    let own = referee.game.on_table() & referee.game.acting();
    for model in own {
        referee.game.models[model].body.begin_turn();
    }
    for model in own & referee.game.pairing.herbalists {
        take_healing_herbs(referee, model);
    }
    for model in own & referee.game.fleeing {
        fleeing::try_to_rally(referee, model);
    }
    for model in own - referee.game.standing {
        let Some(now) = referee.game.models[model].body.recover() else { continue };
        referee.game.note_state(model);
        if now == State::Standing {
            referee.game.actions.stood_up |= model;
        }
        referee.tell(Event::Recover { model, now });
    }
}

fn take_healing_herbs(referee: &mut Referee, model: ModelId) {
    let warrior = referee.game.warrior(model);
    if warrior.is(Trait::HealingHerbs) && !referee.game.engaged.contains(model) {
        let body = &mut referee.game.models[model].body;
        body.wounds = body.wounds.max(warrior.profile.w);
    }
}
