# `tenon check`.
tools_cli_tenon_SOURCES += \
	tools/cli/check/allocator.c \
	tools/cli/check/backend/cases.c \
	tools/cli/check/backend/diagnose.c \
	tools/cli/check/backend/elementwise.c \
	tools/cli/check/backend/expression.c \
	tools/cli/check/backend/family.h \
	tools/cli/check/backend/gather.c \
	tools/cli/check/backend/matmul.c \
	tools/cli/check/backend/operand.c \
	tools/cli/check/backend/plan.c \
	tools/cli/check/backend/plugin_op.c \
	tools/cli/check/backend/problem.c \
	tools/cli/check/backend/reduce.c \
	tools/cli/check/backend/rivals.c \
	tools/cli/check/backend/rows.c \
	tools/cli/check/backend/run.c \
	tools/cli/check/backend/spy.c \
	tools/cli/check/backend/trial.h \
	tools/cli/check/backend/twin.c \
	tools/cli/check/bytes.h \
	tools/cli/check/check.h \
	tools/cli/check/command.c \
	tools/cli/check/device.c \
	tools/cli/check/reference/formulas.c \
	tools/cli/check/reference/formulas.h \
	tools/cli/check/reference/number.c \
	tools/cli/check/reference/number.h \
	tools/cli/check/reference/values.c \
	tools/cli/check/reference/values.h \
	tools/cli/check/report.c \
	tools/cli/check/scope.c \
	tools/cli/check/scope.h \
	tools/cli/check/supervisor.c \
	tools/cli/check/survey.c \
	tools/cli/check/text.c \
	tools/cli/check/text.h
