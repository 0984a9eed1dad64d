package core

// CallWithoutRecovery is Call, except that a panic reaches the test.
func CallWithoutRecovery(op string, request []byte, env Env) ([]byte, error) {
	v, err := Parse(request)
	if err != nil {
		return nil, err
	}
	defer v.Release()
	return dispatch(op, v, env)
}
