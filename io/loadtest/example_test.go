package loadtest_test

import (
	"context"
	"fmt"

	"github.com/faultline-dev/faultline/analysis/capacity"
	"github.com/faultline-dev/faultline/io/loadtest"
)

func ExampleReadPrerun() {
	paths := []string{"../../datasets/capacity/k6-json/prerun-1"}
	prerun, err := loadtest.ReadPrerun(context.Background(), paths, loadtest.Options{Host: capacity.Amounts{capacity.CPU: 1}})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(len(prerun.Use[capacity.CPU]), "samples and", len(prerun.Bursts), "bursts, in", prerun.Unit.Label())
	// Output: 90 samples and 6 bursts, in requests a second
}
