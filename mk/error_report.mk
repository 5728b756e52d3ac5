# The proved bounds beside the true errors.

ERROR_TABLE := $(BUILD)/tests/report/error_bounds-$(BACKEND)

.PHONY: error-report
error-report: $(ERROR_TABLE) ## redo the table and the plot of reports/error-bounds.md
	@$(ERROR_TABLE) >$(BUILD)/error-bounds.csv
	@cp $(BUILD)/error-bounds.csv reports/error-bounds.csv
	@gnuplot tests/report/error_bounds.gp
