// The path is not under the project's, so no internal package can be imported. go.work supplies the requirements.
module outside.example/styrmin

go 1.26.0
