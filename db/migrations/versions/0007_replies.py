"""Chat models' replies are kept, a summary says what it cost and what was cut, and a study pins its sentences."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "replies",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("reply", sa.JSON(none_as_null=True), nullable=True),
        sa.PrimaryKeyConstraint("dataset_id", "key", name="pk_replies"),
        sa.ForeignKeyConstraint(["dataset_id"], ["datasets.id"], name="fk_replies_dataset_id"),
    )
    op.add_column("study_items", sa.Column("sentences", sa.JSON(none_as_null=True), nullable=True))
    op.add_column("summaries", sa.Column("usage", sa.JSON(none_as_null=True), nullable=True))
    for name in ("source_cut", "answer_cut"):
        op.add_column("summaries", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    # Until now only a summary's note told of these.
    op.execute(
        "UPDATE summaries SET source_cut = true WHERE read_until IS NOT NULL "
        "OR note LIKE '%It read % sentences, chosen by %' OR note LIKE '%The rewriter read only the beginning%'"
    )
    op.execute("UPDATE summaries SET answer_cut = true WHERE note LIKE '%It was stopped at % tokens.%'")
