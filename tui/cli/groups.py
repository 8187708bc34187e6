"""Commands that have subcommands."""

import click


class DefaultGroup(click.Group):
    """With no subcommand named, its first one is meant."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if named or ctx.resilient_parsing else [next(iter(self.commands)), *args])
