"""The ways in which asking a model goes wrong, in words that are the same for every back end."""

import os
import re

from tui.base.plain import one_line
from tui.base.words import tr


class Failure(Exception):
    """The cause and the way out. `Backend.ask` puts the back end's name in front."""


class PromptTooLong(Failure):
    pass


def quoted(detail: object) -> str:
    """Someone else's error text in brackets, without any key that it repeats."""
    text = str(detail or "")[:4000]
    for name, value in os.environ.items():
        if re.search("KEY|TOKEN|SECRET|PASSWORD", name) and len(value.strip()) >= 8:
            text = text.replace(value.strip(), "***")
    text = one_line(re.sub(r"\bsk-[\w*.-]{6,}|(?<=Bearer )\S+|(?<=://)[^/\s@]{1,200}(?=@)", "***", text), 160)
    return f" ({text})" if text else ""


def rejected(status: int | None, detail: object, about_the_key: str) -> Failure:
    said = quoted(f"HTTP {status}: {detail}" if status and detail else f"HTTP {status}" if status else detail)
    if status in (401, 403):
        return Failure(tr(f"access was denied{said}; {about_the_key}", f"認証できませんでした{said}。{about_the_key}"))
    if status == 404:
        return Failure(
            tr(
                f"no such model or address{said}; check `name` and `base_url` under [model]",
                f"モデルか接続先が見つかりません{said}。[model] の `name` と `base_url` を確認してください",
            )
        )
    if status == 429:
        return Failure(
            tr(
                f"a rate or usage limit was reached{said}; try again later",
                f"利用上限に達しました{said}。時間をおいて試してください",
            )
        )
    if re.search(r"context[ _](size|length|window)|prompt is too long", str(detail)[:4000], re.IGNORECASE):
        return prompt_too_long(detail=detail)
    if status and status < 500:
        return Failure(
            tr(
                f"the request was not accepted{said}; check the settings under [model]",
                f"リクエストが受け付けられませんでした{said}。[model] の設定を確認してください",
            )
        )
    return Failure(
        tr(
            f"the server failed{said}; try again later",
            f"サーバーでエラーが起きました{said}。時間をおいて試してください",
        )
    )


def prompt_too_long(tokens: int | None = None, detail: object = "") -> Failure:
    said = tr(f" of {tokens:,} tokens", f" ({tokens:,} トークン)") if tokens else quoted(detail)
    return PromptTooLong(
        tr(
            f"the prompt did not fit the model's context{said}; give the model a larger one",
            f"プロンプトがモデルのコンテキスト長に収まりませんでした{said}。コンテキスト長を増やしてください",
        )
    )


def not_installed(package: str, extra: str) -> Failure:
    command = f"pip install '.[{extra}]'"
    return Failure(
        tr(
            f"the {package} package is missing; in itako-tui's source folder, run `{command}`"
            " (or the same with pipx or uv tool)",
            f"{package} パッケージがありません。itako-tui のソースフォルダで `{command}`"
            " を実行してください (pipx や uv tool でも同様です)",
        )
    )


def unreachable(detail: object) -> Failure:
    return Failure(
        tr(
            f"cannot connect{quoted(detail)}; check the network, and that the server is running",
            f"接続できません{quoted(detail)}。ネットワークと、サーバーが動いているかを確認してください",
        )
    )


def silent(seconds: float) -> Failure:
    return Failure(
        tr(
            f"no answer for {seconds:g} s; try again, or raise `timeout` under [model]",
            f"{seconds:g}秒待っても応答がありません。もう一度試すか、[model] の `timeout` を延ばしてください",
        )
    )


def cut_off() -> Failure:
    return Failure(tr("the reply was cut off; try again", "応答が途中で切れました。もう一度試してください"))


def stopped_early(reason: object) -> Failure:
    return Failure(
        tr(
            f"the reply was stopped before its end{quoted(reason)}; try again",
            f"応答が途中で打ち切られました{quoted(reason)}。もう一度試してください",
        )
    )


def unreadable() -> Failure:
    return Failure(
        tr(
            "the reply is not the JSON that was asked for; try again, or choose another model",
            "応答が指定した形の JSON ではありません。もう一度試すか、別のモデルを選んでください",
        )
    )


def too_long() -> Failure:
    return Failure(
        tr(
            "the reply ran past the length limit; try again, or choose another model",
            "応答が長さの上限を超えました。もう一度試すか、別のモデルを選んでください",
        )
    )


def refusal() -> Failure:
    return Failure(
        tr("the model refused to answer; try other words", "モデルが回答を断りました。言い方を変えて試してください")
    )
