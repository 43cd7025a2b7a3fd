package rpc

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc/internal/pb"
)

const (
	corpusBatchDocuments = 256
	modelPieceBytes      = 1 << 20
)

// Train sends the job to the plugin, passes its events to job.Monitor, and returns the model's bytes.
func (c *Client) Train(ctx context.Context, job sdk.Job) (sdk.Model, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	labelled := slices.Concat(job.Train, job.Dev)
	defer c.log.hold(labelled)()
	stream, err := c.service.Train(ctx)
	if err != nil {
		return nil, c.explain(ctx, err, nil)
	}
	// Send says only io.EOF when the plugin has given up; Recv then has its reason.
	if err := sendJob(stream, job); err != nil && !errors.Is(err, io.EOF) {
		return nil, c.explain(ctx, err, nil)
	}
	var model modelBytes
	for {
		event, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return model, nil
		}
		if err != nil {
			return nil, c.explain(ctx, err, labelled)
		}
		switch e := event.Event.(type) {
		case *pb.TrainEvent_Progress:
			job.Report(decodeProgress(e.Progress))
		case *pb.TrainEvent_Unusable:
			job.Unusable(redact(e.Unusable.What, labelled), int(e.Unusable.Count))
		case *pb.TrainEvent_Checkpoint:
			if err := job.Checkpoint(e.Checkpoint); err != nil {
				return nil, err
			}
		case *pb.TrainEvent_Model:
			model = append(model, e.Model...)
		}
	}
}

type modelBytes []byte

func (m modelBytes) WriteTo(w io.Writer) (int64, error) { return bytes.NewReader(m).WriteTo(w) }

func sendJob(stream pb.Plugin_TrainClient, job sdk.Job) error {
	err := stream.Send(&pb.TrainRequest{Part: &pb.TrainRequest_Job{Job: &pb.Job{
		Variant: job.Variant, Options: job.Options, Init: job.Init, Source: encodeSource(job.Source), Resume: job.Resume,
	}}})
	send := func(corpus []*sdk.Document, wrap func(*pb.Batch) *pb.TrainRequest) {
		for docs := range slices.Chunk(corpus, corpusBatchDocuments) {
			if err != nil {
				return
			}
			batch := encodeBatch(docs, layerNames(nil, docs))
			batch.Ids = encodeStrings(docs, func(d *sdk.Document) string { return d.ID })
			err = stream.Send(wrap(batch))
		}
	}
	send(job.Train, func(b *pb.Batch) *pb.TrainRequest { return &pb.TrainRequest{Part: &pb.TrainRequest_Train{Train: b}} })
	send(job.Dev, func(b *pb.Batch) *pb.TrainRequest { return &pb.TrainRequest{Part: &pb.TrainRequest_Dev{Dev: b}} })
	send(job.Raw, func(b *pb.Batch) *pb.TrainRequest { return &pb.TrainRequest{Part: &pb.TrainRequest_Raw{Raw: b}} })
	if err != nil {
		return err
	}
	return stream.CloseSend()
}

func receiveJob(stream pb.Plugin_TrainServer) (sdk.Job, error) {
	var job sdk.Job
	for {
		request, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return job, nil
		}
		if err != nil {
			return job, err
		}
		receive := func(corpus *[]*sdk.Document, batch *pb.Batch) error {
			docs, err := decodeBatch(batch)
			*corpus = append(*corpus, docs...)
			return err
		}
		switch p := request.Part.(type) {
		case *pb.TrainRequest_Job:
			job = sdk.Job{Variant: p.Job.Variant, Options: p.Job.Options, Init: p.Job.Init, Source: decodeSource(p.Job.Source), Resume: p.Job.Resume}
		case *pb.TrainRequest_Train:
			err = receive(&job.Train, p.Train)
		case *pb.TrainRequest_Dev:
			err = receive(&job.Dev, p.Dev)
		case *pb.TrainRequest_Raw:
			err = receive(&job.Raw, p.Raw)
		}
		if err != nil {
			return job, err
		}
	}
}

func (s *server) Train(stream pb.Plugin_TrainServer) (err error) {
	defer catchPanic(&err)
	trainer, ok := s.plugin.(sdk.Trainer)
	if !ok {
		return refusal(errors.New("the plugin cannot train"))
	}
	job, err := receiveJob(stream)
	if err != nil {
		return refusal(err)
	}
	monitor := &streamMonitor{stream: stream}
	job.Monitor, job.Logger = monitor, s.logger
	model, err := trainer.Train(stream.Context(), job)
	if err != nil {
		return refusal(err)
	}
	var file bytes.Buffer
	if _, err := model.WriteTo(&file); err != nil {
		return refusal(err)
	}
	for piece := range slices.Chunk(file.Bytes(), modelPieceBytes) {
		if err := monitor.send(&pb.TrainEvent{Event: &pb.TrainEvent_Model{Model: piece}}); err != nil {
			return err
		}
	}
	return nil
}

// A streamMonitor passes a trainer's reports to the host. When one cannot be
// sent the stream's context is done, which is how the trainer learns of it.
type streamMonitor struct {
	mu     sync.Mutex
	stream pb.Plugin_TrainServer
}

func (m *streamMonitor) send(event *pb.TrainEvent) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.stream.Send(event)
}

func (m *streamMonitor) Report(p sdk.Progress) {
	_ = m.send(&pb.TrainEvent{Event: &pb.TrainEvent_Progress{Progress: encodeProgress(p)}})
}

func (m *streamMonitor) Unusable(what string, count int) {
	_ = m.send(&pb.TrainEvent{Event: &pb.TrainEvent_Unusable{Unusable: &pb.Unusable{What: what, Count: int64(count)}}})
}

func (m *streamMonitor) Checkpoint(state []byte) error {
	return m.send(&pb.TrainEvent{Event: &pb.TrainEvent_Checkpoint{Checkpoint: state}})
}
