from typing import Annotated

from typer import Option, Typer

from citesift.arguments import optional_path
from citesift.commands.options import ClaimsOption, ConfigOption, OfflineOption
from citesift.terminal.messages import say

app = Typer(help="Keep the optional models.", rich_markup_mode=None)


@app.command()
def fetch(
    claims: ClaimsOption = None,
    source: Annotated[
        str | None, Option("--from", metavar="DIR", help="Take the published files from this folder, not the hub.")
    ] = None,
    offline: OfflineOption = None,
    config: ConfigOption = None,
) -> None:
    """Download the embedding model, and with --claims deep the entailment model too.

    Example: citesift models fetch --claims deep
    """
    from citesift.terminal.progress import showing_progress
    from pipeline.config import load
    from pipeline.models import fetching, store

    chosen = load(config, claims=claims and claims.value, offline=offline)
    folder = optional_path(source)
    for model in store.needed(chosen.models, chosen.model_depth):
        with showing_progress() as progress:
            new = fetching.fetch(chosen.models, model, progress, source=folder, offline=chosen.offline)
        say(f"{model.name} is {'now' if new else 'already'} in {store.folder_of(chosen.models, model).parent}.")
