"""The language model's endpoint."""

from typing import Self

from pydantic import Field, HttpUrl, SecretStr, model_validator

from datanexus.settings.section import Section


class Prices(Section):
    prompt: float = Field(0, ge=0, description="The price of a million prompt tokens.")
    cached: float | None = Field(None, ge=0, description="Of a million cached prompt tokens. `prompt` if left out.")
    completion: float = Field(0, ge=0, description="Of a million tokens that the model writes.")
    embedding: float = Field(0, ge=0, description="Of a million embedded tokens.")


class ModelSettings(Section):
    url: HttpUrl = Field(description="An OpenAI-compatible base URL, or an Azure OpenAI resource's endpoint.")
    name: str = Field(description="The chat model, or on Azure its deployment.")
    api_key: SecretStr | None = Field(None, description="The key, as `${NAME}`. A local server needs none.")
    api_version: str | None = Field(None, description="Azure OpenAI's API version. Setting it selects Azure.")
    embedding: str | None = Field(None, description="An embedding model at the same endpoint, for document search.")
    timeout: float = Field(60, gt=0, description="Seconds to wait for one reply.")
    retries: int = Field(2, ge=0, description="Further tries after a time-out, a 429 or a server error.")
    max_tokens: int = Field(4096, gt=0, description="The most tokens that one reply may have.")
    prices: Prices = Field(default_factory=Prices)
    daily_budget: float | None = Field(None, ge=0, description="Calls stop for the day at this cost, by `prices`.")
    daily_tokens: int | None = Field(None, ge=0, description="Calls stop for the day at this many tokens.")
    share_values: bool = Field(
        True, description="Whether prompts may hold stored values that the question names, and small attributes' codes."
    )

    @model_validator(mode="after")
    def _budget_has_prices(self) -> Self:
        if self.daily_budget is not None and self.prices == Prices():
            raise ValueError("daily_budget needs prices; to limit a free model, set daily_tokens")
        return self
