"""Every action, with its menu and default key."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    key: str = ""
    icon: str = ""
    repeats: bool = False
    """Whether holding the key repeats it."""
    checkable: bool = False


SUBCLASS_KEYS = 9
ON_AT_START = ("attack_graph", "defence_graph", "trails")

MENUS: dict[str, list[Command | None]] = {
    "&File": [
        Command("new_project", "New project…", "Ctrl+N"),
        Command("open_project", "Open project…", "Ctrl+O"),
        None,
        Command("import_clips", "Import videos…", "Ctrl+I", "movie-plus-outline"),
        Command("import_folder", "Import a folder of videos…", "Ctrl+Shift+I"),
        Command("import_labels", "Import a label sheet…"),
        Command("import_match", "Import a match…", "Ctrl+M"),
        Command("import_table", "Import a table with another pitch…"),
        Command("open_matches", "Get open matches…"),
        Command("import_model", "Predict with a model file…"),
        Command("relink", "Relink missing media…"),
        None,
        Command("export_labels", "Export labels…", "Ctrl+E"),
        Command("export_frame", "Export this frame as PNG…"),
        Command("export_replay", "Export this replay as MP4…"),
        Command("export_passes", "Export this possession's pass network…"),
        Command("export_match_passes", "Export this team's pass network…"),
        Command("export_metrics", "Export metrics…"),
        Command("export_rhythms", "Export visual rhythms…"),
        Command("export_model", "Export model…"),
        Command("export_report", "Export this run's report…"),
        None,
        Command("quit", "Quit", "Ctrl+Q"),
    ],
    "&Edit": [
        Command("undo", "Undo", "Ctrl+Z", repeats=True),
        Command("redo", "Redo", "Ctrl+Shift+Z", repeats=True),
        None,
        Command("search", "Search", "Ctrl+F"),
        Command("select_all", "Select all in the list", "Ctrl+A"),
        None,
        Command("edit_subclasses", "Subclasses…"),
        Command("edit_author", "Your name…"),
    ],
    "&View": [
        Command("show_record", "Record", "Ctrl+1", "record-circle-outline", checkable=True),
        Command("show_label", "Label", "Ctrl+2", "tag-outline", checkable=True),
        Command("show_replay", "Replay", "Ctrl+3", "soccer-field", checkable=True),
        Command("show_train", "Train", "Ctrl+4", "chart-bell-curve-cumulative", checkable=True),
        Command("show_review", "Review", "Ctrl+5", "clipboard-check-outline", checkable=True),
        None,
        Command("zoom_in", "Zoom the picture in", "+", "magnify-plus-outline", repeats=True),
        Command("zoom_out", "Zoom the picture out", "-", "magnify-minus-outline", repeats=True),
        Command("zoom_fit", "Fit the picture", "0", "fit-to-screen-outline"),
        Command("time_in", "Zoom the timeline in", "]", repeats=True),
        Command("time_out", "Zoom the timeline out", "[", repeats=True),
        None,
        Command("light_theme", "Light theme", "Ctrl+Shift+T", checkable=True),
    ],
    "&Play": [
        Command("play", "Play or pause", "Space", "play"),
        Command("step_back", "Back one frame", "Left", "chevron-left", repeats=True),
        Command("step_on", "On one frame", "Right", "chevron-right", repeats=True),
        Command("leap_back", "Back ten frames", "Shift+Left", repeats=True),
        Command("leap_on", "On ten frames", "Shift+Right", repeats=True),
        Command("to_start", "To the start", "Home"),
        Command("to_end", "To the end", "End"),
        Command("to_key_frame", "To the key frame", "G", "target"),
        None,
        Command("faster", "Faster", "Up", "plus"),
        Command("slower", "Slower", "Down", "minus"),
        Command("loop", "Loop the window", "L", "repeat", checkable=True),
        Command("mute", "Mute", "M", "volume-off", checkable=True),
        None,
        Command("previous", "Previous in the list", "PgUp", "skip-previous", repeats=True),
        Command("next", "Next in the list", "PgDown", "skip-next", repeats=True),
    ],
    "&Rig": [
        Command("arm", "Arm…", "F2"),
        Command("throw", "Throw", "F5"),
        Command("stop", "Stop", "Esc"),
        None,
        Command("drill", "Start, pause or resume the drill; ready", "F6"),
        Command("end_drill", "End the drill", "F7"),
        Command("record_now", "Record a take now", "F8"),
        None,
        Command("rig_setup", "Rig set-up…", icon="cog-outline"),
        Command("simulated_rig", "Connect the simulated rig"),
        Command("calibrate", "Calibrate sound with claps…", icon="hand-clap"),
        Command("disconnect", "Disconnect the rig", icon="power-plug-off-outline"),
    ],
    "&Label": [
        Command("key_frame", "Set the key frame here", "K"),
        Command("catch", "Catch", "C"),
        Command("drop", "Drop", "D"),
        Command("bad_throw", "Bad throw", "X"),
        Command("unclear", "Unclear", "U"),
        Command("no_outcome", "Clear the outcome", "Backspace"),
        None,
        *(Command(f"subclass_{n}", f"Subclass {n}", str(n)) for n in range(1, SUBCLASS_KEYS + 1)),
        None,
        Command("athlete", "Type the athlete", "A"),
        Command("flag", "Flag", "F", "flag-outline"),
        Command("new_attempt", "New attempt here", "N", "plus-circle-outline"),
        Command("delete", "Delete attempt", "Del", "delete-outline"),
        Command("history", "History…", "H", "history"),
        Command("confirm", "Confirm and go to the next unlabelled", "Return"),
    ],
    "&Soccer": [
        Command("attack_graph", "Attackers' pass graph", "Q", "vector-triangle", checkable=True),
        Command("defence_graph", "Defenders' pass graph", "W", "shield-outline", checkable=True),
        Command("trails", "Trails", "V", "shoe-print", checkable=True),
        Command("route", "Best open route", "R", "routes", checkable=True),
        Command("next_player", "Select the next player", "J"),
        Command("play_through", "Play through the list", "P", "playlist-play", checkable=True),
        None,
        Command("start_here", "The possession starts here", "I"),
        Command("end_here", "The possession ends here", "O"),
        Command("swap_team", "It is the other team's", "T"),
        Command("swap_outcome", "It has the other outcome", "S"),
        Command("exclude", "Exclude or include it", "E"),
        Command("uncorrect", "Remove its corrections"),
        None,
        Command("match_quality", "Match quality and direction…", "Ctrl+Shift+Q", "information-outline"),
        Command("possession_rules", "Possession rules…"),
        Command("match_video", "Choose the match video…"),
        Command("video_offsets", "Video offsets…"),
    ],
    "&Model": [
        Command("train", "Start training", "Ctrl+T"),
        Command("stop_early", "Stop training early"),
        Command("cancel_job", "Cancel the newest job", "Ctrl+."),
        None,
        Command("predict", "Predict with the model in use", "Ctrl+P"),
        Command("use_model", "Use this run's model"),
        Command("suggest", "Suggest key frames and labels", "Ctrl+G", "auto-fix"),
        Command("explain", "Explain this prediction", "Y"),
        Command("similar", "Possessions like this one", "Ctrl+L"),
        None,
        Command("compare", "Run the catch paper's comparisons…"),
        Command("computing", "Weights and cluster…"),
    ],
    "&Help": [
        Command("keys", "Keys…", "?"),
        Command("open_demo", "Open the demo"),
        Command("open_log", "Show the log file"),
        Command("about", "About Sideline"),
    ],
}

COMMANDS = {command.name: command for menu in MENUS.values() for command in menu if command}
