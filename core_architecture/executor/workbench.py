"""The code of one run's job/. A file is kept while its task is unchanged, and no replaced file is ever lost."""

from pathlib import Path
from typing import NamedTuple

from core_architecture import __version__, codegen, physics
from core_architecture.plan.documents import read_text
from core_architecture.plan.identity import digest
from core_architecture.plan.job import Layout
from core_architecture.store import RunFolder
from core_architecture.store.authorship import CUSTOM, Origin, read_authorship, update_authorship
from core_architecture.store.drafts import move_to_drafts
from core_architecture.store.frozen import frozen
from core_architecture.store.verdicts import void_rehearsal

# What custom.py can't depend on, so that more sources keep its code, and with that the finished work.
_NOT_IN_CODE = {"notes": True, "auxiliary": True, "fit": True, "reduce": True, "source": {"positions", "shift_seed"}}


class Source(NamedTuple):
    text: str
    by_model: bool = False
    accepted: bool = True


class Workbench:
    def __init__(self, run: RunFolder, program: physics.Program, layout: Layout) -> None:
        self.run, self.program, self.layout = run, program, layout
        self.steps = program.plan.custom_steps
        code, runtime = codegen.render_code(program), codegen.runtime_code()
        self.compiled = {name: Source(text) for name, text in (code | runtime).items()}
        of_plan, of_release = digest([__version__, code]), digest(runtime)
        self.tasks = {name: [of_plan if name in code else of_release] for name in self.compiled}
        if self.steps:
            self.tasks[CUSTOM] = [digest(frozen(m, _NOT_IN_CODE)) for m in self.steps]
        self.files = self.compiled | {
            name: Source(read_text(run.job / name), origin.by_model, origin.accepted)
            for name, origin in read_authorship(run).files.items()
            if name in self.tasks and set(origin.tasks) <= set(self.tasks[name])
        }

    @property
    def drafts(self) -> Path:
        return self.run.drafts

    def install(self, changes: dict[str, Source]) -> list[Path]:
        """Returns the files that it saved in drafts/.

        Old files go first and new ones come last, so that a model's code never stands as the compiler's.
        """
        self.files = self.files | changes
        texts = {name: source.text for name, source in self.files.items()}
        compiled = {name: digest(source.text) for name, source in self.compiled.items()}
        unchanged = {*compiled.values(), *(origin.compiled for origin in read_authorship(self.run).files.values())}
        saved = []
        for name in sorted({*texts, CUSTOM}):
            path = self.run.job / name
            if path.exists() and (old := path.read_text("utf-8-sig", "replace")) != texts.get(name):
                void_rehearsal(self.run)
                if digest(old) not in unchanged:
                    saved.append(move_to_drafts(self.run, self.run.job / name))
                path.unlink(missing_ok=True)
        origins = {
            name: Origin(tasks=self.tasks[name], compiled=compiled.get(name), by_model=by_model, accepted=accepted)
            for name, (_, by_model, accepted) in self.files.items()
        }
        update_authorship(self.run, files=origins)
        codegen.write_bundle(self.program, self.run.job, self.layout, texts)
        return saved
